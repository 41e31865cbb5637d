import { Presets, SingleBar } from 'cli-progress';

/** Work that ends sooner shows no bar. */
const QUIET_MILLISECONDS = 300;
const FRAME_MILLISECONDS = 100;

export interface Status {
  readonly fraction: number;
  readonly text: string;
}

let bar: SingleBar | undefined;

function clearBar(): void {
  bar?.stop();
  bar = undefined;
}

/** A line on standard error. */
export function note(message: string): void {
  clearBar();
  console.error(message);
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** Shows `status` on standard error while `work` runs, on a terminal only. */
export async function withProgress<Result>(
  status: () => Status,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  const started = performance.now();
  const timer = setInterval(() => {
    const elapsed = performance.now() - started;
    if (elapsed < QUIET_MILLISECONDS) return;
    const { fraction, text } = status();
    const payload = { text: `${text} (${Math.round(elapsed / 1000)} s)` };
    if (bar) return bar.update(fraction, payload);
    // It leaves the cursor and the wrapping alone, so that Ctrl-C has nothing to restore.
    const look = { format: '{bar} {text}', barsize: 20, clearOnComplete: true, linewrap: true };
    bar = new SingleBar(look, Presets.shades_classic);
    bar.start(1, fraction, payload);
  }, FRAME_MILLISECONDS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    clearBar();
  }
}
