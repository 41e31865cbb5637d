// npm start [-- --backend B --pipeline P]
import { build, installPackages, installRenderers, runNode } from './setup.js';

const args = process.argv.slice(2);
const wantsGpu = /webgpu|headlessgl|staged/.test(args.join(' '));
installPackages({ needGl: wantsGpu && installRenderers() });
build();
runNode(['--import', 'tsx', 'scripts/demo.ts', ...args]);
