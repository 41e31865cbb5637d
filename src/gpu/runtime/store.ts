import { product } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import type { Values } from '../../data/grid.js';
import type { Device } from './device.js';
import { type Tensor, WRITE_STEP } from './driver.js';

/** Tensors that stay on a device until `release`. The device keeps its scratch memory as long. */
export class Store {
  private readonly tensors: Tensor[] = [];
  private letGo?: () => void;

  constructor(
    readonly device: Device,
    readonly task: Task,
  ) {
    this.letGo = device.hold();
  }

  allocate(shape: readonly number[]): Promise<Tensor> {
    return this.device.turn(async () => {
      const tensor = { memory: this.device.pool.allocate(product(shape)), shape };
      this.tensors.push(tensor);
      return tensor;
    });
  }

  /** Uploads piece by piece, so that the host never holds a second copy. `fill` writes each piece. */
  async upload(
    shape: readonly number[],
    fill: (piece: Float32Array, offset: number) => void,
    into?: Tensor,
  ): Promise<Tensor> {
    const { device } = this;
    const tensor = into ?? (await this.allocate(shape));
    const floats = product(shape);
    const buffer = new Float32Array(Math.min(floats, WRITE_STEP));
    for (let offset = 0; offset < floats; offset += WRITE_STEP) {
      await this.task.checkpoint();
      const piece = buffer.subarray(0, floats - offset);
      fill(piece, offset);
      await device.turn(async () => device.driver.write(tensor.memory, piece, offset));
    }
    return tensor;
  }

  /** Uploads `values`, and zeros after them, to a new tensor or `into` an old one. */
  copy(values: Int32Array | Values, shape: readonly number[], into?: Tensor): Promise<Tensor> {
    const fill = (piece: Float32Array, offset: number): void => {
      const part = values.subarray(offset, offset + piece.length);
      piece.set(part);
      piece.fill(0, part.length);
    };
    return this.upload(shape, fill, into);
  }

  release(): void {
    for (const { memory } of this.tensors.splice(0)) this.device.pool.destroy(memory);
    this.letGo?.();
    this.letGo = undefined;
  }
}

/** Lends `work` a store, and frees it however that ends. */
export async function withStore<Result>(
  device: Device,
  task: Task,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = new Store(device, task);
  try {
    return await work(store);
  } finally {
    store.release();
  }
}
