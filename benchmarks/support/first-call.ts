import { execFileSync } from 'node:child_process';

/** A whole fit of `blobs(...shape)` in a new process, which pays for starting and compiling. */
export function firstCall(request) {
  const args = ['--import', 'tsx', 'benchmarks/support/fit-in-child.ts', JSON.stringify(request)];
  const result = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  const { input, added } = result.megabytes;
  return {
    ...result,
    note: `on ${result.backend}; memory up ${added} MB for ${input} MB of input`,
  };
}
