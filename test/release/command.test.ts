import { COMMAND_CASES } from './command-cases.js';
import { itKeeps, RECORDS } from './expect-kept.js';

describe("the release's flags, exit statuses and files", () =>
  itKeeps('command', COMMAND_CASES, { root: process.cwd(), saved: `${RECORDS}/saved` }));
