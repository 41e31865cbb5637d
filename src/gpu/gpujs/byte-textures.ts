import { patched } from './patched.js';

/** What GPU.js needs to run our kernels where a texel is four bytes, and holds one float. */

/** Four threads each compute all four lanes, and keep one. */
export function oneLaneAThread(source: string): string {
  const keepLane = `const allLanes = $1;
    const ownLane = this.thread.x - 4 * Math.floor(this.thread.x / 4);
    if (ownLane < 0.5) return allLanes[0];
    if (ownLane < 1.5) return allLanes[1];
    if (ownLane < 2.5) return allLanes[2];
    return allLanes[3];`;
  const byFours = source.replace(/this\.thread\.x/g, 'Math.floor(this.thread.x / 4)');
  return patched(byFours, /return (\[[^;]*\]);/, keepLane);
}

/**
 * GPU.js's decoder leaves the bytes unrounded, so a float drifts by an ulp each time it is stored:
 * labels stop being whole, and a row's largest log density no longer equals itself. It loses
 * the mantissas of numbers below 1e-31. And its encoder turns negative subnormal numbers into huge ones.
 */
export function withExactCodec(shader: string): string {
  const rounded = patched(shader, 'texel *= 255.0;', 'texel = floor(texel * 255.0 + 0.5);');
  const whole = patched(
    rounded,
    // WebGL 1 has no `round` of its own.
    /\* _pow2\((_?round)\(exponent-23\.0\)\) \+ res;/,
    '/ 8388608.0 + 1.0; res *= _pow2($1(exponent));',
  );
  return patched(
    whole,
    'if (value == 0.0) return vec4(0, 0, 0, 0);',
    'if (abs(value) < 1e-37) return vec4(0);',
  );
}
