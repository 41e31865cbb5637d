import type { Kernels } from './compiled.js';

let loaded: Kernels | undefined;
let loading: Promise<boolean> | undefined;

export function fromBase64(digits: string): Uint8Array<ArrayBuffer> {
  const text = atob(digits);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function compile(): Promise<boolean> {
  try {
    // A bundler makes this a file of its own. Browsers limit compiling that is not awaited.
    const { binary } = await import('./compiled.js');
    const { instance } = await WebAssembly.instantiate(fromBase64(binary));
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
