const WORDS = 624;
const MIDDLE = 397;

/** The Mersenne Twister MT19937. pure-rand's gives the same draws, but brings an app 3 KB for jumps. */
export class Mersenne {
  private readonly state = new Int32Array(WORDS);
  private index = 0;

  constructor(seed: number) {
    const { state } = this;
    state[0] = seed;
    for (let i = 1; i < WORDS; i++)
      state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  }

  /** 32 random bits. */
  next(): number {
    const { state, index } = this;
    this.index = (index + 1) % WORDS;
    const joined = (state[index] & 0x80000000) | (state[this.index] & 0x7fffffff);
    let word = state[(index + MIDDLE) % WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[index] = word;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >>> 18);
  }
}
