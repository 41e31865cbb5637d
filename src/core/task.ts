/** With the piece of work that overruns it, a turn stays under the 50 ms of a browser's long task. */
const TURN_MILLISECONDS = 20;

// Shared by all tasks, so that twenty of them hold the thread no longer than one.
let lastTurn = 0;

/** A timer would do, but browsers slow timers to one a second in a hidden tab. */
function nextMacrotask(): Promise<void> {
  // Browsers from before 2015, and jsdom.
  if (typeof MessageChannel === 'undefined') return new Promise((resolve) => setTimeout(resolve));
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** One call of the library, as the code that does its work sees it. */
export class Task {
  constructor(private readonly signal?: AbortSignal) {}

  /** Await between pieces of work: lets pages paint and timers fire, and throws once aborted. */
  async checkpoint(): Promise<void> {
    if (Math.abs(Date.now() - lastTurn) > TURN_MILLISECONDS) {
      await nextMacrotask();
      lastTurn = Date.now();
    }
    if (this.signal?.aborted) throw reasonOf(this.signal);
  }

  /** Waits for what others are doing, but no longer than the call lasts. */
  unlessAborted<Value>(pending: Value | PromiseLike<Value>): Promise<Value> {
    const { signal } = this;
    if (!signal) return Promise.resolve(pending);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(reasonOf(signal));
      const forget = (): void => signal.removeEventListener('abort', abort);
      signal.addEventListener('abort', abort);
      Promise.resolve(pending).then(resolve, reject).then(forget, forget);
      // What needs no waiting, such as a generator's `finally`, still ends first.
      if (signal.aborted) setTimeout(abort);
    });
  }
}

function reasonOf(signal: AbortSignal): unknown {
  // Signals from before 2022 carry no reason.
  return signal.reason ?? Object.assign(new Error('Aborted'), { name: 'AbortError' });
}

/** Like `Promise.all`, but a failure waits for the others, which may be using what is then freed. */
export async function together<Value>(running: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.all(running.map((promise) => promise.catch(() => undefined)));
  return Promise.all(running);
}
