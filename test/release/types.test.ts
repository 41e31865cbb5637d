import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect } from 'chai';
import { useFolder } from '../support/command.js';
import { RECORDS, recorded } from './expect-kept.js';

const EXPORT = /^export declare (interface|type|class|function) (\w+)(<)?/gm;

/** Programs make these, so today's must take all that the release's took. */
const GIVEN =
  /(Options|Choice)$|^(Data|Stream|Shard|SentencePair|GoldLinks|BackendName|CovarianceType|Criterion|Heuristic)$/;
/** Programs both make and read these. They only read the rest. */
const BOTH = /^(Link|Covariances|MixtureParameters)$/;

const RULES = `
type Fits<From extends To, To> = From;
type None<Lost extends never> = Lost;
type Keys<T> = T extends unknown ? keyof T : never;
type OptionalKeys<T> = keyof { [K in keyof T & string as {} extends Pick<T, K> ? K : never]: 1 };

// TypeScript lets a method's parameters narrow, but not a plain function's.
type Strict<F> = F extends (...args: infer A) => infer R ? (...args: A) => R : F;
type Members<T> = { [K in keyof T]: Strict<T[K]> };

// Nor does it miss an optional parameter or option that has gone.
type LostArguments<Old extends unknown[], Now> = {
  [I in keyof Old]-?: I extends keyof Now
    ? NonNullable<Old[I]> extends infer Given
      ? Given extends object ? Exclude<OptionalKeys<Given>, Keys<Now[I]>> : never
      : never
    : \`argument \${I & string}\`;
}[number];
type LostInCall<Old, Now> =
  [Old, Now] extends [(...args: infer A) => unknown, (...args: infer B) => unknown]
    ? LostArguments<A, B>
    : never;
type LostInMethods<Old, Now> = {
  [K in keyof Old & keyof Now]: LostInCall<Old[K], Now[K]>;
}[keyof Old & keyof Now];
`;

/** Types that compile only if today's export serves wherever the release's did. */
function checksOf(kind, name, isGeneric) {
  const [old, now] = [`Released${name}`, name].map((type) => (isGeneric ? `${type}<1>` : type));
  if (kind === 'function') {
    return [`Fits<typeof ${now}, typeof ${old}>`, `None<LostInCall<typeof ${old}, typeof ${now}>>`];
  }
  if (kind === 'class') {
    const [given, taken] = [old, now].map((type) => `ConstructorParameters<typeof ${type}>`);
    return [
      `Fits<${now}, Members<${old}>>`,
      `Fits<typeof ${now}, Members<typeof ${old}>>`,
      `Fits<typeof ${now}, new (...args: ${given}) => unknown>`,
      `None<LostArguments<${given}, ${taken}>>`,
      `None<LostInMethods<${old}, ${now}>>`,
      `None<LostInMethods<typeof ${old}, typeof ${now}>>`,
    ];
  }
  // There may be more codes, but no fewer.
  if (name === 'Warning') {
    return [`Fits<${old}['code'], ${now}['code']>`, `Fits<${now}, Omit<${old}, 'code'>>`];
  }
  const [takes, gives] = [`Fits<${old}, ${now}>`, `Fits<${now}, ${old}>`];
  const keys = kind === 'interface' ? [`None<Exclude<keyof ${old}, Keys<${now}>>>`] : [];
  if (BOTH.test(name)) return [takes, gives, ...keys];
  return [GIVEN.test(name) ? takes : gives, ...keys];
}

/**
 * The release's declarations under other names, and the checks. Where one names another export it
 * then means today's, so each is judged alone, and what one gains does not fail the others.
 */
function program() {
  const report = readFileSync(`${RECORDS}/declarations.txt`, 'utf8');
  const imports = Object.entries(recorded('declared')).map(
    ([entry, names]) => `import { ${names.join(', ')} } from '${entry}';`,
  );
  const checks = Array.from(report.matchAll(EXPORT))
    .flatMap(([, kind, name, generic]) => checksOf(kind, name, generic))
    .map((check, index) => `type Check${index} = ${String(check)};`);
  const renamed = report.replace(EXPORT, 'export declare $1 Released$2$3');
  return [...imports, renamed, RULES, ...checks].join('\n');
}

describe("the release's types", () => {
  const folder = useFolder();

  it("are all still there, and today's serve in their place", () => {
    mkdirSync(folder.path('node_modules'));
    symlinkSync(resolve('.'), folder.path('node_modules/gpu-em'), 'junction');
    symlinkSync(
      resolve('node_modules/ml-matrix'),
      folder.path('node_modules/ml-matrix'),
      'junction',
    );
    const text = program();
    folder.write('module.mts', text);
    folder.write('common.cts', text);
    folder.write('legacy.cts', text.replace("from 'gpu-em'", "from 'gpu-em/legacy'"));
    const flags = '--strict --noEmit --skipLibCheck --module nodenext --target es2022 --pretty';
    const { status, stdout } = spawnSync(
      process.execPath,
      [
        resolve('node_modules/typescript/bin/tsc'),
        ...flags.split(' '),
        'module.mts',
        'common.cts',
        'legacy.cts',
      ],
      { cwd: folder.path(), encoding: 'utf8' },
    );
    expect(status, stdout).to.equal(0);
  });
});
