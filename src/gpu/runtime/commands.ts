import { product, roundUp } from '../../core/arrays.js';
import type { Kernel, Shader } from '../../core/kernel.js';
import type { Task } from '../../core/task.js';
import type { Dispatch, Driver, Launch, Memory, Tensor } from './driver.js';
import { reshape } from './extents.js';
import type { MemoryPool } from './memory-pool.js';
import type { ProgramCache } from './program-cache.js';
import type { Readout } from './readout.js';

type KernelFunction = (this: never, ...args: never[]) => unknown;

type ConstantsOf<F> = F extends (
  this: { thread: never; constants: infer C },
  ...a: never[]
) => unknown
  ? C
  : never;

type Tensors<Args> = { [I in keyof Args]: Args[I] extends number ? number : Tensor };

/** A whole number of rows in any of our textures. */
const WIDEST_ROW = 2 ** 14;

/** The floats that a part takes up: in a texture, whole rows or a power-of-two share of one. */
export function roomForPart(floats: number): number {
  if (floats > WIDEST_ROW) return roundUp(floats, WIDEST_ROW);
  // WebGPU binds buffers at multiples of 256 bytes.
  return Math.max(2 ** (32 - Math.clz32(floats - 1)), 64);
}

/**
 * One turn on a device. Launches are only listed, and run when a result is read, so that a pass is
 * written as a plain list of kernels. Its tensors last until the turn ends.
 */
export class Commands {
  readonly borrowed: Memory[] = [];
  /** How many times over the launches will run. Set it before recording them. */
  repeats = 1;
  private readonly launches: (Launch | Dispatch)[] = [];
  /** Launches before those, in submissions that are full. */
  private readonly earlier: (Launch | Dispatch)[][] = [];
  private expectedWork = 0;

  constructor(
    private readonly driver: Driver,
    private readonly pool: Pick<MemoryPool, 'borrow'>,
    private readonly programs: ProgramCache,
    private readonly task?: Task,
  ) {}

  upload(values: Float32Array<ArrayBuffer>, shape: readonly number[]): Tensor {
    const tensor = this.scratch(shape);
    this.driver.write(tensor.memory, values, 0);
    return tensor;
  }

  /** `shape` counts floats, so for a kernel with four lanes its last axis is a multiple of 4. */
  launch<F extends KernelFunction>(
    kernel: Kernel<F>,
    shape: readonly number[],
    constants: ConstantsOf<F> & Launch['constants'],
    ...args: Tensors<Parameters<F>>
  ): Tensor {
    return this.launchInto(this.scratch(shape), kernel, constants, ...args);
  }

  /** The same, into a tensor that outlasts the turn. */
  launchInto<F extends KernelFunction>(
    output: Tensor,
    kernel: Kernel<F>,
    constants: ConstantsOf<F> & Launch['constants'],
    ...args: Tensors<Parameters<F>>
  ): Tensor {
    this.launches.push({ kernel, constants, args, output });
    return output;
  }

  dispatch(
    shader: Shader,
    groups: Dispatch['groups'],
    tensors: Dispatch['tensors'],
    settings: Dispatch['settings'] = {},
    { once }: Pick<Dispatch, 'once'> = {},
  ): void {
    this.launches.push({ shader, groups, tensors, settings, once });
  }

  /** Announces the multiply-adds of the next dispatches, so that no submission outlasts the watchdog. */
  expect(work: number): void {
    this.expectedWork += work;
    if (this.expectedWork <= (this.driver.traits?.work ?? Infinity)) return;
    if (this.launches.length > 0) this.earlier.push(this.launches.splice(0));
    this.expectedWork = work;
  }

  /** Runs the launches so far, and reads all of `tensors` in one round trip. */
  async read(...tensors: Tensor[]): Promise<Float32Array<ArrayBuffer>[]> {
    for (const launches of this.earlier.splice(0)) {
      // Reading a float waits for the device.
      await this.submit(launches, [reshape(tensors[0], [1])], 1);
      await this.task?.checkpoint();
    }
    this.expectedWork = 0;
    return this.submit(this.launches.splice(0), tensors, this.repeats);
  }

  /** Compiles the launches so far, and runs nothing. */
  async compile(): Promise<void> {
    await this.programs.get(this.launches);
  }

  async readOut<Result>({ tensors, decode }: Readout<Result>): Promise<Result> {
    return decode(await this.read(...tensors));
  }

  scratch(shape: readonly number[]): Tensor {
    const memory = this.pool.borrow(product(shape));
    this.borrowed.push(memory);
    return { memory, shape };
  }

  private async submit(
    launches: readonly (Launch | Dispatch)[],
    tensors: Tensor[],
    repeats: number,
  ): Promise<Float32Array<ArrayBuffer>[]> {
    const programs = await this.programs.get(launches);
    const steps = launches.map((launch, i) => ({ launch, program: programs[i] }));
    return this.driver.execute(steps, tensors, repeats);
  }
}
