import { range } from '../../../core/arrays.js';
import type { ShaderSource } from '../../../core/kernel.js';
import { NEVER } from '../layout.js';
import { dealt, each, fetched, main, type Staging } from '../text.js';
import {
  type Fold,
  type FoldName,
  firstState,
  foldOf,
  LEAST_DISTANCE,
  stateType,
  TRUSTED_DISTANCE,
} from './folds.js';
import { type Measure, type MeasureName, measureOf } from './measures.js';
import { FACTORS_OF, type ProductTiles, rowsOf } from './tiles.js';

// Every tuned pass begins by scoring each row against each cluster. A workgroup takes some rows
// through all the clusters, a tile at a time, and folds the scores as they come. The rows and the
// parameters go through shared memory a few columns at a time, while the next few are being fetched.

/** It leaves out the number of clusters, so that one shader serves many jobs. */
export interface ProductPlan {
  readonly columns: number;
  readonly measure: MeasureName;
  readonly fold: FoldName;
  readonly tiles: ProductTiles;
  /** Whether the scores are written out too, by fours. */
  readonly keepsScores: boolean;
  /**
   * A mixture's kept scores may be made by one shader, with a workgroup for each tile of clusters, and folded by
   * another. Those many short workgroups keep a large GPU busy to the end.
   */
  readonly only?: 'scoring' | 'folding';
}

/** The settings that tell the clusters' `width`, how many tiles they take, and the parameters' layout. */
const LAYOUT = ['width', 'tileCount', 'factors', 'biases', 'norms', 'columnFacts'];

/** Fetching into registers, and storing from them into shared memory. */
function staging(
  plan: ProductPlan,
  { loads, operands, isScaled }: Measure,
): Staging & { size: number } {
  const { columns, tiles } = plan;
  const { fours, clusters, across, down, depth } = tiles;
  const threads = across * down;
  // The odd length keeps the threads that store one row's columns out of each other's banks.
  const line = fours * down + 1;
  // A thread keeps to one column, so that its addresses differ by constants.
  const foursAtOnce = Math.floor(threads / depth);
  const rowTurns = Math.ceil((fours * down) / foursAtOnce);
  const eachFour = (body: (turn: number) => string): string =>
    each(rowTurns, (i) => {
      const isAll = foursAtOnce * depth === threads && (i + 1) * foursAtOnce <= fours * down;
      const isOwn = isAll ? 'true' : `four < ${Math.min((i + 1) * foursAtOnce, fours * down)}`;
      return `{ let four = thread / ${depth} + ${i * foursAtOnce}; if (${isOwn}) { ${body(i)} } }`;
    });
  const value = (r: number): string => `data[rowAt(top + 4 * four + ${r}) * ${columns} + d]`;
  const clusterItems = depth * across;
  // Zeros fill up the last columns, and add nothing to a score.
  const isInside = (place: string): string =>
    columns % depth === 0 ? '1' : `f32(firstColumn + ${place} < ${columns})`;
  // Nothing is computed while fetching, since that would wait for the memory.
  const fetchClusters = (i: number): string => `
    let d = min(chunk * ${depth} + item / ${across}, ${columns - 1});
    let k = min((tile * ${across} + item % ${across}) * ${clusters}, width - ${clusters});
    ${each(loads.length, (n) => `next${i}_${n} = ${loads[n]};`)}`;
  const storeClusters = (i: number): string => `
    ${each(loads.length, (n) => `let load${n} = next${i}_${n};`)}
    ${each(operands.length, (n) => `stage[${depth * line + n * clusterItems} + item] = ${operands[n]} * ${isInside(`item / ${across}`)};`)}`;
  const zeroOf = (load: string): string => (/^scalars/.test(load) ? '0.0' : 'vec4f()');
  return {
    size: depth * (line + operands.length * across),
    declare: `
      var scale = 1.0;
      var firstColumn = 0u;
      ${each(rowTurns, (i) => `var rows${i} = vec4f();`)}
      ${each(Math.ceil(clusterItems / threads), (i) => each(loads.length, (n) => `var next${i}_${n} = ${zeroOf(loads[n])};`))}`,
    fetch: `{
        firstColumn = chunk * ${depth};
        let d = min(chunk * ${depth} + thread % ${depth}, ${columns - 1});
        ${isScaled ? 'scale = scalars[4 * columnFacts + d];' : ''}
        ${each(rowTurns, (i) => `{ let four = min(thread / ${depth} + ${i * foursAtOnce}, ${fours * down - 1}); rows${i} = vec4f(${range(4).map(value).join(', ')}); }`)}
      }
      ${fetched(clusterItems, threads, fetchClusters)}`,
    store: `
      ${eachFour((i) => `stage[thread % ${depth} * ${line} + four] = rows${i} * (scale * ${isInside(`thread % ${depth}`)});`)}
      ${dealt(clusterItems, threads, storeClusters)}`,
  };
}

/** Adds the columns in shared memory to a thread's sums. */
function multiplying({ columns, tiles, measure: name }: ProductPlan, measure: Measure): string {
  const { fours, across, down, depth } = tiles;
  const line = fours * down + 1;
  const rowsAt = (q: number): string => `stage[d * ${line} + ${q * down} + down]`;
  const operandAt = (n: number): string =>
    `stage[${depth * (line + n * across)} + d * ${across} + across]`;
  const norms = `
    if (tile == 0) {
      for (var d = 0u; d < ${depth}; d++) {
        ${each(fours, (q) => `{ let x = ${rowsAt(q)}; norm${q} = fma(x, x, norm${q}); }`)}
      }
    }`;
  const addColumn = (first = 0): string => `
    ${each(measure.operands.length, (n) => `let operand${n} = ${operandAt(n)};`)}
    ${each(fours, (q) => `{ let x = ${rowsAt(q)}; ${measure.step('x', `sum${q}_`, first)} }`)}`;
  const writtenOut = (isDiagonal: boolean): string =>
    each(depth, (d) => `{ const d = ${d}u; ${addColumn(isDiagonal ? d : 0)} }`);
  // Where there are few clusters, most threads of a plain tile have only padding.
  const looped = `if (start0 < 1e38) { for (var d = 0u; d < ${depth}; d++) { ${addColumn()} } }`;
  if (!tiles.isUnrolled || name !== 'triangular') {
    return (tiles.isUnrolled ? writtenOut(false) : looped) + (name === 'dot' ? norms : '');
  }
  // Half of the factor's block on the diagonal is 0.
  if (columns === depth) return writtenOut(true);
  return `if (chunk == block) { ${writtenOut(true)} } else { ${writtenOut(false)} }`;
}

/** Scores a thread's rows against its clusters of one tile, into `sum…` or, if triangular, `square…`. */
function scoring(
  plan: ProductPlan,
  measure: Measure,
  { fetch, store }: ReturnType<typeof staging>,
): string {
  const { columns, tiles } = plan;
  const isTriangular = plan.measure === 'triangular';
  const blocks = isTriangular ? Math.ceil(columns / measure.sums) : 1;
  const chunks = isTriangular ? 'block + 1' : Math.ceil(columns / tiles.depth);
  const sums = (line: (sum: string, q: number, j: number) => string): string =>
    each(tiles.fours, (q) => each(measure.sums, (j) => line(`sum${q}_${j}`, q, j)));
  const product = `
    for (var chunk = 0u; chunk < ${chunks}; chunk++) {
      workgroupBarrier();
      ${store}
      workgroupBarrier();
      var next = vec3u(chunk + 1, block, tile);
      if (next.x == ${chunks}) { next = vec3u(0, block + 1, tile); }
      if (next.y == ${blocks}) { next = vec3u(0, 0, tile + 1); }
      if (next.z == endTile) { next = vec3u(chunk, block, tile); }
      { let chunk = next.x; let block = next.y; let tile = next.z; ${fetch} }
      ${multiplying(plan, measure)}
    }`;
  if (!isTriangular)
    return `let block = 0u; ${sums((sum, _, j) => `var ${sum} = vec4f(start${j});`)} ${product}`;
  return `
    ${each(tiles.fours, (q) => `var square${q} = vec4f(start0);`)}
    for (var block = 0u; block < ${blocks}; block++) {
      ${sums((sum) => `var ${sum} = vec4f();`)}
      ${product}
      ${sums((sum, q) => `square${q} = fma(${sum}, ${sum}, square${q});`)}
    }`;
}

/** Where a distance is small beside the row's length, a dot product has lost its digits. */
function exactDistances({ columns }: ProductPlan): string {
  return `
    fn exactDistances(four: u32, k: u32, width: u32, columnFacts: u32) -> vec4f {
      var sum = vec4f();
      for (var d = 0u; d < ${columns}; d++) {
        let x = vec4f(${range(4)
          .map((r) => `data[(4 * four + ${r}) * ${columns} + d]`)
          .join(', ')});
        let gap = (x - scalars[d * width + k]) * scalars[4 * columnFacts + d];
        sum = fma(gap, gap, sum);
      }
      return max(sum, vec4f(${LEAST_DISTANCE}));
    }`;
}

const fourOf = ({ tiles }: ProductPlan, q: number): string =>
  `(top / 4 + ${q * tiles.down} + down)`;

const keptAt = (plan: ProductPlan, q: number, j: number): string =>
  `scores[${fourOf(plan, q)} * width + k + ${j}]`;

/** A thread's finished sum for its rows q and its cluster j. */
function sumOf(plan: ProductPlan, q: number, j: number): string {
  const { measure, only } = plan;
  if (only === 'folding') return keptAt(plan, q, j);
  const sum = measure === 'triangular' ? `square${q}` : `sum${q}_${j}`;
  // An infinite density would become NaN further on.
  return FACTORS_OF[measure] === 'none' ? sum : `min(${sum}, vec4f(max(start${j}, 1e30)))`;
}

/** Writes a tile's scores, for a later fold. */
function keeping(plan: ProductPlan): string {
  const { fours, clusters } = plan.tiles;
  return each(fours, (q) => each(clusters, (j) => `${keptAt(plan, q, j)} = ${sumOf(plan, q, j)};`));
}

/** Hands a tile's scores to the fold. */
function folding(plan: ProductPlan, fold: Fold): string {
  const { measure, tiles } = plan;
  const addsNorms = measure === 'dot' && plan.fold !== 'screen';
  const keeps = plan.keepsScores && plan.only !== 'folding';
  const scoreOf = (q: number, j: number): string =>
    addsNorms ? `max(${sumOf(plan, q, j)} + rowNorm, vec4f(${LEAST_DISTANCE}))` : sumOf(plan, q, j);
  const mend = (q: number): string => `
    let trusted = ${TRUSTED_DISTANCE} * rowNorm;
    if (any(${range(tiles.clusters)
      .map((j) => `(score${j} < trusted)`)
      .join(' | ')})) {
      // A loop keeps this rare code short, and the selects keep the scores in registers.
      for (var j = 0u; j < ${tiles.clusters}; j++) {
        var score = score0;
        ${each(tiles.clusters, (j) => `score = select(score, score${j}, j == ${j});`)}
        if (all(score >= trusted)) { continue; }
        score = exactDistances(${fourOf(plan, q)}, k + j, width, columnFacts);
        ${each(tiles.clusters, (j) => `score${j} = select(score${j}, score, j == ${j});`)}
      }
    }`;
  return each(
    tiles.fours,
    (q) => `{
    let rowNorm = norm${q};
    ${each(tiles.clusters, (j) => `var score${j} = ${scoreOf(q, j)};`)}
    ${addsNorms ? mend(q) : ''}
    ${each(keeps ? tiles.clusters : 0, (j) => `${keptAt(plan, q, j)} = score${j};`)}
    var state = state${q};
    ${fold.take(tiles.clusters)}
    state${q} = state;
  }`,
  );
}

/** Joins the states of the threads that share rows, and writes the rows' results. */
function finishing({ tiles: { fours, across, down } }: ProductPlan, fold: Fold): string {
  const fields = Object.keys(fold.state);
  const threads = across * down;
  const nameFour = (q: number): string => `let four = top / 4 + ${q * down} + thread;`;
  if (across === 1) {
    return each(
      fours,
      (q) => `{ let state = state${q}; let rowNorm = norm${q}; ${nameFour(q)} ${fold.finish} }`,
    );
  }
  return each(
    fours,
    (q) => `
    workgroupBarrier();
    ${each(fields.length, (n) => `stage[${n * threads} + across * ${down} + down] = state${q}.${fields[n]};`)}
    if (across == 0) { stage[${fields.length * threads} + down] = norm${q}; }
    workgroupBarrier();
    if (thread < ${down}) {
      var state = stateAt(thread);
      for (var i = 1u; i < ${across}; i++) { let other = stateAt(i * ${down} + thread); ${fold.merge} }
      ${nameFour(q)}
      let rowNorm = stage[${fields.length * threads} + thread];
      ${fold.finish}
    }`,
  );
}

export const tiledProduct = (plan: ProductPlan): ShaderSource => {
  const { columns, tiles } = plan;
  const { fours, clusters, across, down } = tiles;
  const threads = across * down;
  const measure = measureOf(plan.measure, columns, clusters);
  const fold = foldOf(plan.fold, plan.measure, columns);
  const fields = Object.keys(fold.state);
  const stages = staging(plan, measure);
  const [scores, folds] = [plan.only !== 'folding', plan.only !== 'scoring'];
  const isSecondLook = plan.fold === 'secondLook';
  const startOf = (j: number): string =>
    `select(${NEVER}, scalars[4 * ${measure.start} + k + ${j}], k + ${j} < width)`;
  const reads: Record<string, string> = {
    data: 'f32',
    weights: 'vec4f',
    scalars: 'f32',
    parameters: 'vec4f',
  };
  const writes: Record<string, string> = {
    first: isSecondLook ? 'f32' : 'vec4f',
    second: 'vec4f',
    terms: 'vec4f',
  };
  if (isSecondLook) reads.doubtful = 'u32';
  if (plan.fold === 'screen') writes.doubtful = 'atomic<u32>';
  if (plan.keepsScores) writes.scores = 'vec4f';
  const sumTerms = `
    workgroupBarrier();
    stage[thread] = rowTerms;
    workgroupBarrier();
    if (thread == 0) {
      for (var i = 1u; i < ${down}; i++) { rowTerms += stage[i]; }
      terms[u32(settings.firstTerm) + group.x] = rowTerms;
    }`;
  const code = `
    ${stateType(fold)}
    var<workgroup> stage: array<vec4f, ${Math.max(stages.size, fields.length * threads + down)}>;
    fn stateAt(at: u32) -> State {
      return State(${fields.map((_, n) => `stage[${n * threads} + at]`).join(', ')});
    }
    fn rowAt(place: u32) -> u32 { return ${isSecondLook ? 'doubtful[min(place + 1, doubtful[0])]' : 'place'}; }
    ${exactDistances(plan)}
    ${fold.functions ?? ''}
    ${main(threads)} {
      ${LAYOUT.map((name) => `let ${name} = u32(settings.${name});`).join('\n')}
      // Threads that run together share their clusters, and so can all skip those that are padding.
      let across = thread / ${down};
      let down = thread % ${down};
      let top = group.${folds ? 'x' : 'y'} * ${rowsOf(tiles)};
      let firstTile = ${folds ? '0u' : 'group.x'};
      let endTile = ${folds ? 'tileCount' : 'group.x + 1'};
      ${isSecondLook ? 'if (top >= doubtful[0]) { return; }' : ''}
      ${each(fours, (q) => `var state${q} = ${firstState(fold)}; var norm${q} = vec4f();`)}
      ${scores ? `${stages.declare} { let chunk = 0u; let block = 0u; let tile = firstTile; ${stages.fetch} }` : ''}
      for (var tile = firstTile; tile < endTile; tile++) {
        let k = (tile * ${across} + across) * ${clusters};
        ${each(clusters, (j) => `let start${j} = ${startOf(j)};`)}
        ${scores ? scoring(plan, measure, stages) : ''}
        ${folds ? folding(plan, fold) : keeping(plan)}
      }
      var rowTerms = vec4f();
      ${folds ? finishing(plan, fold) : ''}
      ${folds && fold.hasTerms ? sumTerms : ''}
    }`;
  return { reads, writes, settings: ['firstTerm', ...LAYOUT, ...(fold.settings ?? [])], code };
};
