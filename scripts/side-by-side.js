// Runs Node once for each list of arguments, given as JSON, two at a time. Outputs are kept apart.
import { execFile } from 'node:child_process';

const waiting = JSON.parse(process.argv[2]);

function runNext() {
  if (waiting.length === 0) return;
  execFile(process.execPath, waiting.shift(), { maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
    process.stderr.write(stderr);
    process.stdout.write(stdout);
    if (error) process.exitCode = 1;
    runNext();
  });
}

runNext();
runNext();
