// A user's page. Next also runs it on the server, which has no window.
import * as library from 'gpu-em';
import { runCase } from './run-case.js';

globalThis.library = library;
globalThis.runCase = (reference) => runCase(library, reference);
