import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setOf } from './expect-kept.js';
import { FILES } from './inputs.js';

/** Runs the command of the package at `root`, in a new folder of the inputs and the `saved` files. */
export function runCommand({ root, saved }, line, output) {
  const { bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const cwd = mkdtempSync(join(tmpdir(), 'gpu-em-test-'));
  try {
    cpSync(saved, cwd, { recursive: true });
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);
    const args = [join(root, bin['gpu-em']), ...line.split(' ')];
    const input = line.startsWith('align') ? FILES['corpus.txt'] : FILES['rows.csv'];
    const result = spawnSync(process.execPath, args, { cwd, input, encoding: 'utf8' });
    if (!output) return result;
    if (result.status !== 0) throw new Error(`gpu-em ${line}\n${result.stderr}`);
    return output === '-' ? result.stdout : readFileSync(join(cwd, output));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const cells = (text) =>
  String(text)
    .split('\n')
    .map((line) =>
      line
        .split(/[,\s]/)
        .map((cell) => (/^-?\d[\d.e+-]*$/.test(cell) && Number.isFinite(+cell) ? +cell : cell)),
    );

/** Each flag in a help page, with whether it takes a value, and the letter that stands for it. */
function flagsIn(help) {
  const found = help.matchAll(/^ {2}(?:(-\w), )?(--?[\w-]+)( <)?/gm);
  return Object.fromEntries(
    Array.from(found, ([, letter, name, value]) => [name, { letter, takesValue: !!value }]),
  );
}

/** The part of `--json` that other programs read. */
function fitted(text) {
  const { model, columns, scaling } = JSON.parse(text);
  const { algorithm, options, parameters } = model;
  return { columns, scaling, algorithm, options, parameters };
}

const cases = (lines, read) =>
  Object.fromEntries(lines.map((line) => [line, (command) => read(command, line)]));
const printed = (command, line) => runCommand(command, line, '-');
const table = (command, line) => cells(printed(command, `${line} --backend cpu`));
const model = (command, line) => fitted(printed(command, `${line} --backend cpu --json`));
const status = (command, line) => runCommand(command, line).status;

const STEPS = '--max-iter 3 --tol 0';
const CENTERS = '-k 3 --centers-init start.json --tol 0';
const MIXTURE = '-k 3 --means-init start.json --weights-init [0.2,0.3,0.5] --tol 0';
const RESUMABLE = {
  gmm: `gmm rows.csv ${MIXTURE} --covariance-type spherical --precisions-init [1,2,3] --standardize`,
  cmeans: 'cmeans rows.csv -k 3 --fuzziness 1.5 --tol 0',
  kmeans: 'kmeans rows.csv -k 5 --tol 0',
};

/** The files that the release wrote, and the command that each one's name ends. */
export const SAVED = {
  'gmm.json': 'gmm rows.csv -k 3 --standardize --save',
  'cmeans.json': 'cmeans rows.csv -k 3 --save',
  'kmeans.json': 'kmeans rows.csv -k 3 --standardize --save',
  'meanshift.json': 'meanshift rows.csv --kernel flat --bandwidth 2 --no-cluster-all --save',
  'ibm1.bin': 'align -r --save',
  'hmm.bin': 'align --model hmm --direction both --save',
  'gmm.checkpoint': `${RESUMABLE.gmm} --max-iter 3 --checkpoint`,
  'cmeans.checkpoint': `${RESUMABLE.cmeans} --max-iter 3 --checkpoint`,
  'kmeans.checkpoint': `${RESUMABLE.kmeans} --max-iter 2 --checkpoint`,
};

const COMMANDS = ['gmm', 'cmeans', 'kmeans', 'meanshift', 'predict', 'align', 'devices', 'worker'];

/** The flags that exist, the exit statuses, and the release's files. */
export const COMMAND_CASES = {
  ...cases(['--help', ...COMMANDS.map((name) => `${name} --help`)], (command, line) =>
    flagsIn(printed(command, line)),
  ),
  // Mean shift never used --n-init, so its help leaves that out. The flag must still be taken.
  'meanshift --help'(command) {
    printed(command, 'meanshift --bandwidth 1 --n-init 2 --backend cpu');
    return { '--n-init': { takesValue: true }, ...flagsIn(printed(command, 'meanshift --help')) };
  },
  ...cases(['kmeans --no-such-flag', 'kmeans absent.csv', 'kmeans --backend webgl2'], status),
  ...cases(
    [
      'predict gmm.json new.csv --scores',
      'predict cmeans.json new.csv',
      'predict kmeans.json new.csv',
      'predict meanshift.json new.csv',
      'align --load ibm1.bin',
      'align --load hmm.bin',
    ],
    table,
  ),
  ...cases(
    Object.entries(RESUMABLE).map(
      ([name, line]) => `${line} --max-iter 5 --checkpoint ${name}.checkpoint --resume`,
    ),
    (command, line) => {
      // A fit that began afresh would reach the same parameters, but not say this.
      const { stdout, stderr } = runCommand(command, `${line} --backend cpu --json`);
      if (!stdout) throw new Error(stderr);
      const { parameters, scaling } = fitted(stdout);
      return { parameters, scaling, after: stderr.match(/after iteration (\d+)/)?.[1] };
    },
  ),
};

/** What each flag means. */
export const FLAG_CASES = {
  ...cases(
    [
      ...COMMANDS.slice(0, 4).map((name) => `${name} rows.csv`),
      'gmm rows.csv --n-init 2 --random-state 4',
    ],
    (command, line) => model(command, line).options,
  ),
  ...cases(
    [
      `gmm - ${MIXTURE} --max-iter 3 --pipeline staged --precisions-init [[1,2],[1,2],[1,2]]`,
      `gmm ${STEPS} -k 2 --covariance-type tied --reg-covar 0.5 --init-params k-means++`,
      `gmm ${STEPS} --warm-start gmm.json`,
      `cmeans ${CENTERS} --max-iter 3 --fuzziness 3 --metric diagonal`,
      `kmeans ${CENTERS} --max-iter 2 --stream`,
      `kmeans weighted.csv ${CENTERS} --max-iter 2 --sample-weight w`,
      'kmeans weighted.csv -k 1 --columns w,1-2 --standardize',
      'kmeans holes.csv -k 1 --missing drop',
      'kmeans years.csv -k 1 --header',
      'kmeans years.csv -k 1 --no-header',
      'kmeans odd.txt -k 1 --skip 2 --delimiter : --decimal ,',
      'kmeans greek.csv -k 1 --encoding iso-8859-7',
      'meanshift --bandwidth 1 --seeds start.json --cluster-all',
      'meanshift --bandwidth 1.5 --kernel flat --bin-seeding --no-cluster-all',
    ],
    model,
  ),
  ...cases(
    ['gmm apart.csv -k 1,3 --criterion icl', 'kmeans apart.csv -k 2-3', 'cmeans apart.csv -k 2-3'],
    (command, line) => {
      const { nComponents, nClusters } = model(command, line).options;
      return nComponents ?? nClusters;
    },
  ),
  ...cases(
    [
      'gmm holes.csv --missing impute --scores --out -',
      `cmeans ${CENTERS} --max-iter 3 --out -`,
      'align -s',
      'align -s -i corpus.txt -d -o -v -r -I 3 -q 0.2 -T 2 -a 0.1 -b 10',
      'align -s -d -N --random-state 1 --n-init 1',
      'align -s --favor_diagonal --optimize_tension --variational_bayes --no_null_word',
      'align -s --p0 0.3 --diagonal_tension=2 --thread_buffer_size 9 --use-null',
      'align -s --model diagonal --no-optimize-tension --no-variational-bayes --no-use-null',
      'align -s --model ibm2 --ibm1-iter 2 --max-iter 30 --tol 0.1',
      'align --model hmm --direction both --heuristic union',
    ],
    table,
  ),
  ...cases(['align --conditional_probabilities table.txt --beam_threshold -1'], (command, line) => {
    const entries = cells(runCommand(command, `${line} --backend cpu`, 'table.txt'));
    return Object.fromEntries(entries.map(([from, to, log]) => [`${from} ${to}`, log]));
  }),
  'align --gold': (command) =>
    runCommand(command, 'align --gold gold.txt --backend cpu').stderr.match(/\d+\.\d+/g),
  'kmeans --plot': (command) =>
    runCommand(command, 'kmeans --backend cpu --plot a.svg', 'a.svg').includes('<svg'),
  'devices --json': (command) => {
    const cpu = JSON.parse(printed(command, 'devices --json')).find(({ name }) => name === 'cpu');
    return { fields: setOf(Object.keys(cpu)), available: cpu.available };
  },
  ...cases(
    [
      '--version',
      'help gmm',
      'no-such-command',
      'kmeans holes.csv',
      'kmeans -k 0',
      'kmeans rows.csv --out rows.csv',
      'cmeans --max-iter 1 --backend cpu',
      'predict rows.csv new.csv',
      'kmeans -k 2 --checkpoint kmeans.checkpoint --resume --backend cpu',
    ],
    status,
  ),
};
