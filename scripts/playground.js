// npm run playground: builds the static page into playground/dist, and serves it.
// Further arguments, such as --port, go to `vite preview`.
import { build, installPackages, run } from './setup.js';

const vite = (...args) =>
  run(process.execPath, ['node_modules/vite/bin/vite.js', ...args], { stdio: 'inherit' });

installPackages();
build();
vite('build', 'playground', '--logLevel', 'warn');
vite('preview', 'playground', ...process.argv.slice(2));
