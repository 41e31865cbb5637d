import type { Command } from 'commander';
import { count } from '../../core/errors.js';
import { GaussianMixture, InputError } from '../../index.js';
import { checkOutputs } from '../files/check-outputs.js';
import { note } from '../files/terminal.js';
import type { TableOptions } from '../table/table.js';
import { loadClustering } from './clustering.js';
import { backendOf, type DeviceFlags, deviceOptions } from './devices.js';
import { addGroup, examples } from './flags.js';
import {
  checkImputes,
  checkWritable,
  openSource,
  scoresOption,
  sourceOptions,
  writeLabelled,
} from './sources.js';

interface PredictFlags extends TableOptions, DeviceFlags {
  readonly out?: string;
  readonly scores?: boolean;
}

async function predict(modelPath: string, path: string, flags: PredictFlags): Promise<void> {
  const { out = '-' } = flags;
  await checkOutputs({ '--out': out }, [modelPath, path]);
  const clustering = await loadClustering(modelPath, await backendOf(flags));
  const { model, columns: needs } = clustering;
  checkImputes(flags.missing, model instanceof GaussianMixture);
  if (flags.scores && !(model instanceof GaussianMixture)) {
    throw new InputError('--scores needs a model from gmm, since no other has a density.');
  }
  const source = await openSource(path, { ...flags, needs });
  clustering.checkColumns(source);
  checkWritable(source, out, flags.scores);
  await writeLabelled(source, flags.scores ? clustering.withScores() : clustering, out);
  const { omissions, rowCounts } = source;
  if (omissions.length > 0) note(`Left out: ${omissions.join(', ')}`);
  if (flags.missing === 'drop' && rowCounts?.incomplete) {
    note(`No cluster for ${count(rowCounts.incomplete, 'row')} with missing cells.`);
  }
}

export function addPredict(program: Command): void {
  const command = program
    .command('predict')
    .description('label a table or a picture with a saved model, matching columns by name')
    .argument('<model>', 'a file from --save')
    .argument('[file]', 'CSV, TSV, PNG or JPEG; - is standard input', '-')
    .option('--out <file>', 'where to write it (default: standard output)')
    .addOption(scoresOption())
    .addHelpText(
      'after',
      examples(
        'predict model.json new.csv > labelled.csv',
        'predict palette.json photo.jpg --out segmented.png',
      ),
    )
    .action(predict);
  addGroup(command, 'Reading:', sourceOptions());
  addGroup(command, 'Where to run:', deviceOptions());
}
