// No software renderer has tensor cores. This rewrites the shaders for them into plain WGSL, which
// still rounds to half floats. An operand is only its place in `stage`, and a thread holds an eighth
// of a line of each result.
import { GpuBackend } from '../../src/backends/gpu-backend.js';
import { Device } from '../../src/gpu/runtime/device.js';

const emulation = (threads) => `
  struct Operand { isByRows: bool, first: u32, line: u32 }
  var<private> self_: u32;
  var<workgroup> isAny: bool;
  var<workgroup> exchanged: array<vec4f, ${threads}>;
  fn entryOf(operand: Operand, y: u32, x: u32) -> f32 {
    let at = select(vec2u(x, y), vec2u(y, x), operand.isByRows);
    return unpack2x16float(stage[operand.first + at.x * operand.line + at.y / 8][at.y % 8 / 2])[at.y % 2];
  }
  fn subgroupMatrixMultiplyAccumulate(left: Operand, right: Operand, before: mat2x4f) -> mat2x4f {
    var sum = before;
    for (var at = 0u; at < 128; at++) {
      let x = at / 16;
      sum[x / 4][x % 4] += entryOf(left, self_ % 32 / 2, at % 16) * entryOf(right, at % 16, self_ % 2 * 8 + x);
    }
    return sum;
  }
  fn storeResult(first: u32, sum: mat2x4f, line: u32) {
    let at = first + self_ % 32 / 2 * line + self_ % 2 * 2;
    stage[at] = bitcast<vec4u>(sum[0]);
    stage[at + 1] = bitcast<vec4u>(sum[1]);
  }
  fn subgroupShuffleXor(value: vec4f, mask: u32) -> vec4f {
    workgroupBarrier();
    exchanged[self_] = value;
    workgroupBarrier();
    return exchanged[self_ ^ mask];
  }
  fn subgroupAdd(value: vec4f) -> vec4f {
    var sum = value;
    for (var mask = 1u; mask < 32; mask *= 2) { sum += subgroupShuffleXor(sum, mask); }
    return sum;
  }
  fn subgroupMax(value: u32) -> u32 {
    var most = vec4f(f32(value));
    for (var mask = 1u; mask < 32; mask *= 2) { most = max(most, subgroupShuffleXor(most, mask)); }
    return u32(most.x);
  }
  // The whole workgroup agrees, so that it can wait at the barriers above.
  fn subgroupAny(value: bool) -> bool {
    if (self_ == 0) { isAny = false; }
    workgroupBarrier();
    if (value) { isAny = true; }
    return workgroupUniformLoad(&isAny);
  }`;

/** The screen's operands are blocks of `halfRows` and `halfCenters`, and its results go to `products`. */
const SCREEN_EMULATION = `
  var<private> self_: u32;
  fn subgroupMatrixMultiplyAccumulate(rows: u32, centers: u32, before: mat2x4f) -> mat2x4f {
    var sum = before;
    for (var at = 0u; at < 64; at++) {
      let x = at / 8;
      let row = unpack2x16float(halfRows[rows / 2 + self_ % 32 / 2 * 8 + at % 8]);
      sum[x / 4][x % 4] += dot(row, unpack2x16float(halfCenters[centers / 2 + (self_ % 2 * 8 + x) * 8 + at % 8]));
    }
    return sum;
  }
  fn blockAt(first: u32, line: u32) -> u32 { return first; }
  fn storeResult(first: u32, sum: mat2x4f, line: u32) {
    for (var x = 0u; x < 8; x++) { products[first + (self_ % 2 * 8 + x) * line + self_ % 32 / 2] = sum[x / 4][x % 4]; }
  }`;

const withOwnThread = (code) =>
  code
    .replaceAll(/subgroup_matrix_result<f32, ?16, ?16>/g, 'mat2x4f')
    .replace(/group: ?vec3u\) ?\{/, '$& self_ = thread;');

function emulatedScreen({ reads, code, ...rest }) {
  const plain = withOwnThread(code)
    .replaceAll(/subgroupMatrixLoad<\w+<f16, ?16, ?16>, ?\w+>\(&\w+,/g, 'blockAt(')
    .replaceAll('subgroupMatrixStore<col_major>(&products,', 'storeResult(');
  const packed = { ...reads, halfRows: 'u32', halfCenters: 'u32' };
  return { ...rest, reads: packed, code: SCREEN_EMULATION + plain };
}

function emulatedRounding({ writes, code, ...rest }) {
  const packing =
    'fn packed(x: vec4f) -> vec2u { return vec2u(pack2x16float(x.xy), pack2x16float(x.zw)); }';
  const plain = packing + code.replace('vec4h(', 'packed(');
  return { ...rest, writes: { ...writes, halves: 'vec2u' }, code: plain };
}

function emulated({ directives, ...source }) {
  if (!directives) return source;
  if (source.writes.halves) return emulatedRounding(source);
  if (source.reads.halfRows) return emulatedScreen(source);
  const { code, ...rest } = source;
  const [, threads] = /@workgroup_size\((\d+)\)/.exec(code);
  const plain = withOwnThread(code)
    .replaceAll(
      /subgroupMatrixLoad<\w+<f16, ?16, ?16>, ?(row|col)_major>\(&stage,/g,
      (_, major) => `Operand(${major === 'row'},`,
    )
    .replaceAll('subgroupMatrixStore<row_major>(&stage,', 'storeResult(');
  return { ...rest, code: emulation(threads) + plain };
}

/**
 * The same WebGPU device, which takes the forms for tensor cores at any size. If it has none, they are
 * emulated. `alter` may change each shader's text.
 */
export function withTensorCores({ gpu: { driver, tile } }, alter = (code) => code) {
  const traits = { ...driver.traits, tensorCores: true, fastFormWork: 0 };
  const sourceOf = async (shader) => {
    const source = await shader.source();
    const altered = { ...source, code: alter(source.code) };
    return driver.traits.tensorCores ? altered : emulated(altered);
  };
  const compile = ({ shader, ...launch }) =>
    driver.compile(
      shader ? { ...launch, shader: { ...shader, source: () => sourceOf(shader) } } : launch,
    );
  const own = { traits: { value: traits }, compile: { value: compile } };
  return new GpuBackend(new Device('webgpu', Object.create(driver, own), tile));
}
