import { threadsFor } from '#aligner-threads';
import type { Backend } from '../../backends/backend.js';
import type { Task } from '../../core/task.js';
import { countCells } from './corpus/bitext.js';
import { decodeOnGpu } from './device/gpu-decoder.js';
import { GpuTrainer } from './device/gpu-trainer.js';
import { decodeOnCpu } from './models/cpu-decoder.js';
import { CpuTrainer } from './models/cpu-trainer.js';
import type { AlignmentEngine } from './models/types.js';

export function engineOn({ gpu }: Backend, task: Task): AlignmentEngine {
  if (!gpu) {
    return {
      startTraining: (setup) =>
        CpuTrainer.start(setup, task, threadsFor(countCells(setup.text), setup.isHmm)),
      decode: (text, model, decoded) => {
        const threads = decoded[0].posteriors
          ? undefined
          : threadsFor(countCells(text), Boolean(model.priors[0].markov));
        return (
          threads?.decode(text, model, decoded, task) ?? decodeOnCpu(text, model, decoded, task)
        );
      },
    };
  }
  return {
    startTraining: (setup) => GpuTrainer.start(gpu, setup, task),
    decode: (text, model, decoded) => decodeOnGpu(gpu, text, model, decoded, task),
  };
}
