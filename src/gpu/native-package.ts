import { nativeFailure } from './native-failure.js';

interface NativeModules {
  webgpu: typeof import('webgpu');
  gl: typeof import('gl');
  'gl/src/javascript/native-gl.js': typeof import('gl/src/javascript/native-gl.js');
}

/**
 * Loads an optional native package as the program runs. No bundler can take one in, and each fails on
 * one that is absent, so the name is a variable and the comments tell them to leave it alone.
 */
export function importNative<Path extends keyof NativeModules>(
  path: Path,
): Promise<NativeModules[Path]> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ path).catch((error: unknown) => {
    throw nativeFailure(path === 'webgpu' ? 'webgpu' : 'gl', error);
  });
}
