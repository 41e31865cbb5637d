/** headless-gl never says that a context is lost. Its native calls just begin to throw. */
export function isLost(gl: WebGLRenderingContext): boolean {
  try {
    gl.isEnabled(gl.DITHER);
    return gl.isContextLost();
  } catch {
    return true;
  }
}

/** There are no more kinds of error than this. */
const ERROR_FLAGS = 8;

/** GL keeps a flag for each kind of error. All are cleared, so that none fails a later call. */
export function takeError(gl: WebGLRenderingContext): GLenum {
  const first = gl.getError();
  for (let i = 0, last = first; i < ERROR_FLAGS && last !== gl.NO_ERROR; i++) last = gl.getError();
  return first;
}
