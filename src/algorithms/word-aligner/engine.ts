import type { Processor } from '../../backends/backend.js';
import { GpuBackend } from '../../backends/gpu-backend.js';
import type { Task } from '../../core/task.js';
import { withStore } from '../../gpu/runtime/store.js';
import { decodeOn } from './device/gpu-decoder.js';
import { GpuTrainer } from './device/gpu-trainer.js';
import { decode } from './models/cpu-decoder.js';
import { CpuTrainer } from './models/cpu-trainer.js';
import type { Engine } from './models/types.js';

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
