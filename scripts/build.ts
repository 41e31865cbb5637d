// Builds dist/: the library for Node, for bundlers and for a script tag, its types, and the command.
import './build-kernels.js';
import './build-wasm.js';
import './build-worker.js';
import { rmSync } from 'node:fs';
import { buildCommand } from './build-command.js';
import { buildLegacy } from './build-legacy.js';
import { buildModules } from './build-modules.js';
import { buildForNode } from './build-node.js';
import { buildTypes } from './build-types.js';

rmSync('dist', { recursive: true, force: true });

// The script tag's build reads from the types which names are public.
buildTypes();
await Promise.all([buildForNode(), buildModules(), buildLegacy(), buildCommand()]);
