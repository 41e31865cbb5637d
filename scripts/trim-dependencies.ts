// A script tag loads the whole bundle, so it leaves out the parts of dependencies that nothing here reaches.
// GPU.js only ever compiles our kernels, so a rehearsal of them all shows which of its code is needed.
import { deepStrictEqual } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { build, type Plugin } from 'esbuild';
import MagicString from 'magic-string';
import type { Kernel } from '../src/core/kernel.js';
import { methodsRun, withoutUnrun, withProbes } from './branches.js';
import type { Call } from './rehearsal.js';
import { withoutUncalled } from './shader-text.js';

const COMPILER = /(gpu\.js.src.*|acorn.dist.acorn)\.js$/;
/** Kinds of argument and result, and the recorder, which would also define `window.glWiretap`. */
const OPTIONAL = /kernel-value[\\/]|texture[\\/]|kernel-string|gl-wiretap/;
/** These report a device's failures, which no rehearsal meets. */
const FACES_DEVICE = /web-g\w+.kernel\.js$/;
const UNICODE_TABLE =
  /^(astralIdentifier|nonASCIIidentifier\w*Chars$|scriptValuesAdded|unicodeGeneral|ecma\d+(Binary|Script))/;

type Rewrite = (code: string, path: string) => string;

export async function allKernels(): Promise<Kernel[]> {
  const modules = readdirSync('src/kernels/portable').map(
    (folder): Promise<Record<string, Kernel>> =>
      import(`../src/kernels/portable/${folder}/compiled.js`),
  );
  return (await Promise.all(modules)).flatMap((kernels) => Object.values(kernels));
}

function rewriting(rewrite: Rewrite): Plugin {
  return {
    name: 'rewrite-compiler',
    setup(bundler) {
      bundler.onLoad({ filter: COMPILER }, ({ path }) => ({
        contents: rewrite(readFileSync(path, 'utf8'), path),
      }));
    },
  };
}

/** What a rewritten GPU.js asks of the devices for those kernels. Its code may call `probe`. */
export async function rehearse(
  kernels: Kernel[],
  rewrite: Rewrite,
  probe?: (file: number, position: number, isCompiling: boolean) => void,
): Promise<Call[]> {
  const { outputFiles } = await build({
    entryPoints: ['scripts/rehearsal.ts'],
    bundle: true,
    write: false,
    globalName: 'rehearsal',
    plugins: [rewriting(rewrite)],
  });
  const load = compileFunction(`${outputFiles[0].text}; return rehearsal;`, ['probe']);
  // GPU.js calls its first probes while it loads.
  let phase = { isCompiling: true };
  const rehearsal = load((file: number, position: number) =>
    probe?.(file, position, phase.isCompiling),
  ) as typeof import('./rehearsal.js');
  phase = rehearsal;
  return rehearsal.rehearse(kernels);
}

/** Our kernels are ASCII. */
function withoutUnicodeTables(code: string): string {
  const text = new MagicString(code);
  simple(parse(code, { ecmaVersion: 'latest' }), {
    VariableDeclarator({ id, init }) {
      if (init && id.type === 'Identifier' && UNICODE_TABLE.test(id.name))
        text.update(init.start, init.end, '""');
    },
  });
  return text.toString();
}

/** For an unused file. Other unused classes may still extend its class. */
function standIn(code: string): string {
  const name = /^class (\w+)/m.exec(code)?.[1];
  return name ? `exports.${name} = Object;` : '';
}

/** Cuts GPU.js and its parser down to what those kernels need. It rejects if they then run otherwise. */
export async function compilerFor(kernels: Kernel[]): Promise<Rewrite> {
  const files: { path: string; code: string; ran: Set<number>; kept: Set<number> }[] = [];
  const probed: Rewrite = (code, path) => {
    const file = files.push({ path, code, ran: new Set(), kept: new Set() }) - 1;
    return withProbes(code, (position) => `probe(${file}, ${position})`);
  };
  const whole = await rehearse(kernels, probed, (file, position, isCompiling) => {
    files[file].ran.add(position);
    // No rehearsal meets every order of launches, so a function that they call keeps all its branches.
    if (!isCompiling) files[file].kept.add(position);
  });

  const methods = new Set(files.flatMap(({ code, ran }) => methodsRun(code, ran)));
  const trimmed = new Map<string, string>();
  for (const { path, code, ran, kept } of files) {
    const rest = withoutUnrun(code, { ran, kept, methods, keepsErrors: FACES_DEVICE.test(path) });
    const isUnused = OPTIONAL.test(path) && ran.size === 0 && rest !== code;
    trimmed.set(path, isUnused ? standIn(code) : withoutUnicodeTables(rest));
  }
  const rewrite: Rewrite = (code, path) => trimmed.get(path) ?? code;
  deepStrictEqual(await rehearse(kernels, rewrite), whole);

  const shaders = whole
    .filter(([method]) => method === 'shaderSource')
    .map(([, , source]) => JSON.parse(source) as string);
  return (code, path) =>
    path.endsWith('fragment-shader.js') ? withoutUncalled(code, shaders) : rewrite(code, path);
}

export const trimDependencies: Plugin = {
  name: 'trim-dependencies',
  async setup(bundler) {
    await rewriting(await compilerFor(await allKernels())).setup(bundler);
    // Only from its ES modules can the decompositions be dropped.
    bundler.onResolve({ filter: /^ml-matrix$/ }, () => ({
      path: resolve('node_modules/ml-matrix/src/index.js'),
    }));
  },
};
