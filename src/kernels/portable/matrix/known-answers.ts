import type { Lanes, Thread } from '../../../core/kernel.js';

/** What other kernels rely on: indices, a long loop, 24-bit differences, and exp, log and pow. */
export function knownAnswers(this: Thread<'run'>, values: number[][][], origin: number): Lanes {
  let squares = 0;
  let exponentials = 0;
  let powers = 0;
  for (let i = 0; i < this.constants.run; i++) {
    const gap = values[this.thread.y][i][this.thread.x] - origin;
    squares += gap * gap;
    exponentials += Math.exp(-gap);
    powers += Math.pow(gap, 1.5);
  }
  return [squares, exponentials, powers, Math.log(squares)];
}
