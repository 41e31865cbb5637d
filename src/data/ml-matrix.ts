// Import this only on demand. ml-matrix is a third of a small app, and most fits never need it.
export { Matrix } from 'ml-matrix';
export { resultMatrix } from './result-matrix.js';
