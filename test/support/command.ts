import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';

export const COMMAND = resolve('dist/cli/gpu-em.js');

/** A temporary folder for the enclosing suite. */
export function useFolder() {
  let root;
  const folder = {
    path: (name = '') => join(root, name),
    read: (name, encoding = 'utf8') => readFileSync(folder.path(name), encoding),
    list: () => readdirSync(root),
    write(name, content) {
      writeFileSync(folder.path(name), content);
      return folder.path(name);
    },
  };
  before(() => {
    root = mkdtempSync(join(tmpdir(), 'gpu-em-test-'));
  });
  after(() => rmSync(root, { recursive: true, force: true }));
  return folder;
}

/** The built command, run in such a folder. Arguments are a list, or one string with spaces between them. */
export function useCommand() {
  const children = [];
  after(() => {
    for (const child of children) child.kill('SIGKILL');
  });
  const folder = useFolder();

  function startProgram(program, args, { input = '', env } = {}) {
    const child = spawn(program, args, { cwd: folder.path(), env: { ...process.env, ...env } });
    children.push(child);
    const running = { child, stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (running[name] += text));
    }
    child.stdin.on('error', () => {});
    if (input !== null) child.stdin.end(input);
    running.ended = new Promise((end, fail) => {
      child.on('error', fail).on('close', (status, signal) => end({ ...running, status, signal }));
    });
    return running;
  }

  function start(args, options) {
    const list = typeof args === 'string' ? args.split(' ') : args;
    return startProgram(process.execPath, [COMMAND, ...list], options);
  }

  /** It must succeed. */
  async function run(args, options) {
    const result = await start(args, options).ended;
    expect(result.status, result.stderr).to.equal(0);
    return result;
  }

  /** It must fail with a message, and with no stack trace. */
  async function fails(args, message, { status = 2, ...options } = {}) {
    const result = await start(args, options).ended;
    expect(result.stderr)
      .to.match(message)
      .and.not.to.match(/^\s+at /m);
    expect(result).to.include({ status, stdout: '' });
  }

  async function json(args, options) {
    const list = typeof args === 'string' ? args.split(' ') : args;
    return JSON.parse((await run([...list, '--json'], options)).stdout);
  }

  return { ...folder, startProgram, start, run, fails, json };
}

export async function until(condition) {
  for (let waited = 0; !condition(); waited += 10) {
    if (waited > 60_000) expect.fail(`It never came true that ${condition}`);
    await setTimeout(10);
  }
}

export const csvOf = (rows, delimiter = ',') =>
  rows.map((row) => `${row.join(delimiter)}\n`).join('');

/** Of text without quotes. */
export const cellsOf = (text, delimiter = ',') =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line.split(delimiter));
