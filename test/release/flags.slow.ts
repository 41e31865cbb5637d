import { FLAG_CASES } from './command-cases.js';
import { itKeeps, RECORDS } from './expect-kept.js';

describe("the meaning of the release's flags", () =>
  itKeeps('flags', FLAG_CASES, { root: process.cwd(), saved: `${RECORDS}/saved` }));
