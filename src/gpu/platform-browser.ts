import type { Platform } from './platform.js';

/** A small job never opens a GPU, so an app loads this on demand. */
const openers = (): Promise<typeof import('./open-in-browser.js')> =>
  import('./open-in-browser.js');

export const platform: Platform = {
  webgpu: async () => (await openers()).openWebGpu(),
  webgl2: async () => (await openers()).openWebGl(2),
  webgl: async () => (await openers()).openWebGl(1),
  headlessgl: () => Promise.reject(new Error("It runs in Node. In a browser, use 'webgl'")),
};
