// WebGPU devices that the library would not open by itself: one as a browser gives it by default,
// and one that times each of its dispatches.
import { create } from 'webgpu';
import { GpuBackend } from '../../src/backends/gpu-backend.js';
import { Device } from '../../src/gpu/runtime/device.js';
import { DAWN_FLAGS } from '../../src/gpu/webgpu/dawn.js';
import { WebGpuDriver, wishesOf } from '../../src/gpu/webgpu/driver.js';

const MOST_DISPATCHES = 2048;
const [MAP_READ, COPY_SOURCE, COPY_DESTINATION, QUERY_RESOLVE] = [0x1, 0x4, 0x8, 0x200];

/** Never released, since Dawn would crash. */
const instances = [];

async function adapterWith(flags) {
  instances.push(create(flags));
  return instances.at(-1).requestAdapter({ powerPreference: 'high-performance' });
}

const backendOf = (adapter, device) =>
  new GpuBackend(new Device('webgpu', new WebGpuDriver(adapter, device)));

/** No flag, no optional feature, and the default limits. */
export async function defaultWebGpu() {
  const adapter = await adapterWith([]);
  return backendOf(adapter, await adapter.requestDevice());
}

/** `profile(work)` gives the milliseconds that each shader took during `work`, by timestamp queries. */
export async function timedWebGpu(flags = DAWN_FLAGS) {
  const adapter = await adapterWith([...flags, 'disable-dawn-features=timestamp_quantization']);
  const wishes = wishesOf(adapter);
  const requiredFeatures = [...wishes.requiredFeatures, 'timestamp-query'];
  const device = await adapter.requestDevice({ ...wishes, requiredFeatures });
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 * MOST_DISPATCHES });
  const createEncoder = device.createCommandEncoder.bind(device);
  let labels;

  /** A timestamp belongs to a pass, so each dispatch gets its own. */
  function timingPass(beginPass) {
    let pipeline;
    let group;
    return {
      setPipeline: (given) => (pipeline = given),
      setBindGroup: (_, given) => (group = given),
      dispatchWorkgroups(...groups) {
        const index = 2 * (labels.push(pipeline.label) - 1);
        const pass = beginPass({
          timestampWrites: {
            querySet,
            beginningOfPassWriteIndex: index,
            endOfPassWriteIndex: index + 1,
          },
        });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(...groups);
        pass.end();
      },
      end() {},
    };
  }

  device.createCommandEncoder = () => {
    const encoder = createEncoder();
    const beginPass = encoder.beginComputePass.bind(encoder);
    if (labels) encoder.beginComputePass = () => timingPass(beginPass);
    return encoder;
  };

  async function readTimes(count) {
    const size = 16 * count;
    const resolved = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SOURCE });
    const staging = device.createBuffer({ size, usage: MAP_READ | COPY_DESTINATION });
    const encoder = createEncoder();
    encoder.resolveQuerySet(querySet, 0, 2 * count, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ);
    const stamps = new BigInt64Array(staging.getMappedRange().slice(0));
    resolved.destroy();
    staging.destroy();
    return Array.from({ length: count }, (_, i) => Number(stamps[2 * i + 1] - stamps[2 * i]) / 1e6);
  }

  async function profile(work) {
    const seen = [];
    labels = seen;
    await work().finally(() => (labels = undefined));
    const times = await readTimes(seen.length);
    return seen.map((label, i) => ({ label, ms: times[i] }));
  }

  return { backend: backendOf(adapter, device), profile };
}
