import { Command } from 'commander';
import { addAlign } from '../../src/node/cli/align/command.js';
import { addFit } from '../../src/node/cli/fit/command.js';
import { METHODS } from '../../src/node/cli/methods.js';
import { addPalette } from '../../src/node/cli/palette.js';
import { addPredict } from '../../src/node/cli/predict.js';

/** Runs a command on the CPU without starting a process, and returns what it printed. */
export async function runHere(line) {
  const program = new Command().exitOverride();
  for (const method of METHODS) addFit(program, method);
  addPredict(program);
  addPalette(program);
  addAlign(program);
  const printed = { stdout: '', stderr: '' };
  const { error } = console;
  process.stdout.write = (text) => {
    printed.stdout += text;
    return true;
  };
  console.error = (text) => (printed.stderr += `${text}\n`);
  try {
    await program.parseAsync(`${line} --backend cpu`.split(' '), { from: 'user' });
    return printed;
  } finally {
    // This uncovers the stream's own method.
    Reflect.deleteProperty(process.stdout, 'write');
    console.error = error;
  }
}
