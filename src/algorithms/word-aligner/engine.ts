import type { Processor } from '../../backends/backend.js';
import { GpuBackend } from '../../backends/gpu-backend.js';
import type { Engine } from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import { decode } from '../../cpu/alignment/decode.js';
import { CpuTrainer } from '../../cpu/alignment/trainer.js';
import { withStore } from '../../gpu/runtime/store.js';
import { decodeOn } from './gpu-decoder.js';
import { GpuTrainer } from './gpu-trainer.js';

export function engineOn(backend: Processor, task: Task): Engine {
  if (!(backend instanceof GpuBackend)) {
    return {
      train: async (course, work) => work(await CpuTrainer.start(course, task)),
      decode: (text, reading) => decode(text, reading, task),
    };
  }
  const { gpu } = backend;
  return {
    train: (course, work) =>
      withStore(gpu, task, async (store) => work(await GpuTrainer.start(gpu, store, course, task))),
    decode: (text, reading) => decodeOn(gpu, text, reading, task),
  };
}
