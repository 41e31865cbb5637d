import { fromText } from './byte-text.js';
import type { Kernels } from './compiled.js';

let loaded: Kernels | undefined;
let loading: Promise<boolean> | undefined;

async function compile(): Promise<boolean> {
  try {
    // A bundler makes this a file of its own. Browsers limit compiling that is not awaited.
    const { binary } = await import('./compiled.js');
    const { instance } = await WebAssembly.instantiate(fromText(binary));
    loaded = { ...instance.exports } as unknown as Kernels;
    return true;
  } catch {
    // There is no WebAssembly, or it has no vector instructions, or the page's policy forbids it.
    return false;
  }
}

/** Whether the `wasm` forms can run here. Each thread must await this before it runs one. */
export function loadWasm(): Promise<boolean> {
  loading ??= compile();
  return loading;
}

export function kernels(): Kernels {
  if (!loaded) throw new Error('This thread has not loaded the WebAssembly module.');
  return loaded;
}
