// npm start [-- --backend B --pipeline P, or any other flags of `gpu-em gmm`]
import { build, installPackages, installRenderers, runNode } from './setup.js';

const args = process.argv.slice(2);
const wantsGpu = /webgpu|headlessgl|staged/.test(args.join(' '));
installPackages({ needGl: wantsGpu && installRenderers() });
build();
const job = 'gmm samples/coffee.png -k 8 --out coffee-segmented.png'.split(' ');
console.error(`gpu-em ${[...job, ...args].join(' ')}\n`);
runNode(['dist/cli/gpu-em.js', ...job, ...args]);
