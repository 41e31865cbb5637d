import type { Command } from 'commander';
import { count } from '../../core/errors.js';
import { InputError } from '../../index.js';
import { checkOutputs } from '../files/check-outputs.js';
import { note } from '../files/terminal.js';
import type { TableOptions } from '../table/text-file.js';
import {
  checkImputes,
  checkWritable,
  DATA_FORMATS,
  openDataFile,
  scoresOption,
  writeLabelled,
} from './data-files.js';
import { backendOf, DEVICE_OPTIONS, type DeviceFlags } from './devices.js';
import { addExamples, addGroup } from './flags.js';
import { isMixture } from './methods.js';
import { loadPredictor, withGaps } from './predictor.js';
import { readingOptions } from './reading-flags.js';

interface PredictFlags extends TableOptions, DeviceFlags {
  readonly out?: string;
  readonly scores?: boolean;
}

async function predict(modelPath: string, path: string, flags: PredictFlags): Promise<void> {
  const { out = '-' } = flags;
  await checkOutputs({ '--out': out }, [modelPath, path]);
  const backend = await backendOf(flags);
  const saved = await loadPredictor(modelPath, backend);
  const predictor = flags.missing === 'marginalize' ? withGaps(saved, backend) : saved;
  const { model } = predictor;
  checkImputes(flags.missing, isMixture(model) && !('categories' in model && model.categories));
  if (flags.scores && !isMixture(model)) {
    throw new InputError('--scores needs a model from gmm, since no other has a density.');
  }
  const dataFile = await openDataFile(path, { ...predictor.reading, ...flags });
  predictor.checkColumns(dataFile);
  checkWritable(dataFile, out, flags.scores);
  await writeLabelled(dataFile, predictor, out, flags.scores);
  const { omissions, rowCounts } = dataFile;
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
    .argument('[file]', `${DATA_FORMATS}; - is standard input`, '-')
    .option('--out <file>', 'where to write it (default: standard output)')
    .addOption(scoresOption())
    .action(predict);
  addExamples(command, [
    'predict model.json new.csv > labelled.csv',
    'predict palette.json photo.jpg --out segmented.png',
  ]);
  addGroup(command, 'Reading:', readingOptions('drop', 'impute', 'marginalize'));
  addGroup(command, 'Where to run:', DEVICE_OPTIONS);
}
