import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

/** A user's project, outside the checkout, for the enclosing suite. */
export function useProject() {
  const project = {
    folder: '',
    path: (...names) => join(project.folder, ...names),
    write: (name, content) => writeFileSync(project.path(name), content),

    /** Copies in the tests' own app, whose files are under src/. */
    addApp() {
      cpSync('test/package/app', project.path('src'), { recursive: true });
      cpSync('test/support/run-case.js', project.path('src/run-case.js'));
    },

    /** Resolves to the command's output, or rejects with it. */
    async run(command, args, env) {
      const options = { cwd: project.folder, env: { ...process.env, ...env } };
      const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
        throw new Error(`${error.message}${error.stdout}`);
      });
      return stdout.trim();
    },

    node: (...args) => project.run(process.execPath, args),

    /** Runs one of the checkout's own tools. */
    tool: (name, ...args) => project.run(resolve('node_modules/.bin', name), args),

    /** As on a machine with no compiler, where the build of `gl` fails. It would take minutes. */
    npm: (...args) =>
      project.run('npm', [...args, '--prefer-offline', '--no-audit'], {
        CC: 'false',
        CXX: 'false',
        npm_config_build_from_source: 'true',
      }),

    has: (name) => existsSync(project.path('node_modules', name)),

    /** Gives the project a package that is installed in that other folder. */
    link(name, folder) {
      project.remove(`node_modules/${name}`);
      symlinkSync(resolve(folder, name), project.path('node_modules', name));
    },

    remove: (name) => rmSync(project.path(name), { recursive: true, force: true }),

    /** Packs the build that is there, and resolves to npm's account of the tarball. */
    async pack() {
      const packed = await project.run('npm', ['pack', '--json', '--ignore-scripts', resolve('.')]);
      return Object.values(JSON.parse(packed))[0];
    },
  };
  before(() => {
    project.folder = mkdtempSync(join(tmpdir(), 'gpu-em-project-'));
    project.write('package.json', '{ "private": true }');
  });
  after(() => rmSync(project.folder, { recursive: true, force: true }));
  return project;
}
