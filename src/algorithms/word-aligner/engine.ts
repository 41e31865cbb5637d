import type { Processor } from '../../backends/backend.js';
import { GpuBackend } from '../../backends/gpu-backend.js';
import type { Engine } from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import { decode } from '../../cpu/alignment/decode.js';
import { CpuTrainer } from '../../cpu/alignment/trainer.js';
import { inBatches } from '../../data/corpus.js';
import { gpuEngine } from './gpu-engine.js';

const CELLS_PER_TURN = 2 ** 20;

export function engineOn(backend: Processor, task: Task): Engine {
  if (backend instanceof GpuBackend) return gpuEngine(backend.gpu, task);
  return {
    batchCells: 2 ** 23,
    train: (direction, indices, work) =>
      work(new CpuTrainer(inBatches(direction, CELLS_PER_TURN), indices, task)),
    decode: (bitext, tables, diagonal) => decode(bitext, tables, diagonal, task),
  };
}
