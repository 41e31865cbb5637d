// The first half of a pass on tensor cores. A workgroup takes some rows through all the clusters, a
// tile at a time, and folds the scores as `tiledProduct` does. Each subgroup fetches and folds 16 rows.

import type { ShaderSource } from '../../../core/kernel.js';
import { type Factors, NEVER, SECOND_OF } from '../layout.js';
import {
  type Fold,
  type FoldName,
  firstState,
  foldOf,
  LEAST_DISTANCE,
  stateType,
} from '../product/folds.js';
import { TENSOR_DIRECTIVES } from '../product/tensor-screen.js';
import { dealt, each, fetched, main, type Staging } from '../text.js';
import {
  beginning,
  eachPiece,
  multiplying,
  type Operand,
  operandOf,
  piecesOf,
  stageOf,
} from './product.js';
import { type Doubting, doubting, exactScore } from './second-look.js';
import { farthestOf, slotReader, statisticsStaging } from './statistics.js';
import {
  breadthOf,
  heightOf,
  pairsOf,
  type SplitTiles,
  SQUARE_FLOOR,
  type StatisticsShape,
  SUBGROUP,
  statisticsPerSlot,
  threadsOf,
} from './tiles.js';

export interface SplitScorePlan {
  readonly columns: number;
  readonly factors: Factors;
  /** One that does not need the clusters' numbers. The scores are always kept. */
  readonly fold: FoldName;
  readonly tiles: SplitTiles;
}

/** The neighbouring threads that fetch the same eight rows, and those that fold the same four. */
const [FETCHING, FOLDING] = [16, 8];

/** The squared length of a row that half floats cannot hold. */
const TOO_LONG = 1e30;

const shapeOf = ({ columns, factors }: SplitScorePlan): StatisticsShape => ({
  columns,
  second: SECOND_OF[factors],
});

/** Fetching a chunk of a tile's coefficients into registers, and storing them into shared memory. */
function coefficientStaging(tiles: SplitTiles, { first, gap, line }: Operand): Staging {
  const [height, threads] = [heightOf(tiles), threadsOf(tiles)];
  const vectors = 2 * gap * height;
  return {
    declare: each(Math.ceil(vectors / threads), (i) => `var next${i} = vec4u();`),
    fetch: fetched(
      vectors,
      threads,
      (i) =>
        `next${i} = coefficients[tileCount * ${height} + (chunk * tileCount + fetchedTile) * ${vectors} + item];`,
    ),
    store: dealt(
      vectors,
      threads,
      (i) => `stage[${first} + item / ${2 * gap} * ${line} + item % ${2 * gap}] = next${i};`,
    ),
  };
}

/** Adds a slot's values to their rows' squared lengths. */
function measuring({ factors }: SplitScorePlan): string {
  const scale = factors === 'none' ? 'scalarAt(4 * u32(settings.columnFacts) + slot)' : '1.0';
  return `
      let scale = ${scale};
      ${each(2, (half) => `{ let x = scale * x${half}; norm${half} = fma(x, x, norm${half}); }`)}
      let sizes = max(abs(x0), abs(x1));
      farthest = max(farthest, max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)));`;
}

/** Gives each thread the squared lengths of the four rows that it folds. */
function sharingNorms(plan: SplitScorePlan): string {
  const isSecond = `lane >= ${FOLDING}`;
  return `
    let excess = select(0, ${TOO_LONG}, farthest > ${farthestOf(shapeOf(plan))});
    rowNorm = select(norm0, norm1, ${isSecond}) + excess;
    rowNorm += subgroupShuffleXor(select(norm1, norm0, ${isSecond}) + excess, ${FOLDING});
    ${each(Math.log2(FOLDING), (i) => `rowNorm += subgroupShuffleXor(rowNorm, ${2 ** i});`)}`;
}

/** Turns a piece of the product into scores, keeps them, and hands them to the fold. */
function folding({ factors, tiles }: SplitScorePlan, fold: Fold, { note }: Doubting): string {
  const { height, line } = piecesOf(tiles);
  const clusters = height / FOLDING;
  const sum = 'bitcast<vec4f>(product) * facts.x + facts.y';
  const scoreOf = (j: number): string => `
    var score${j} = vec4f();
    {
      let place = ${j * FOLDING} + thread % ${FOLDING};
      let k = tile * ${heightOf(tiles)} + piece * ${height} + place;
      let facts = bitcast<vec4f>(coefficients[k]);
      let product = stage[place * ${line} + thread / ${FOLDING}];
      let score = ${factors === 'none' ? `max(${sum} + rowNorm, vec4f(${LEAST_DISTANCE}))` : sum};
      ${note}
      if (k < width) { scores[four * width + k] = score; }
      score${j} = score;
    }`;
  return each(clusters, scoreOf) + fold.take(clusters);
}

/** A thread reads this many kept scores at a time, so that it waits less often for the memory. */
const REREAD = 4;

/** Folds the kept scores anew, after mending those in doubt. A thread reads only what it wrote. */
function lookingAgain(fold: Fold, doubts: Doubting): string {
  const eachCluster = (body: (j: number, k: string) => string): string =>
    each(REREAD, (j) => body(j, `k + ${j * FOLDING}`));
  const read = (j: number, k: string): string => `
    let facts${j} = bitcast<vec4f>(coefficients[min(${k}, width - 1)]);
    let kept${j} = select(vec4f(${NEVER}), scores[four * width + ${k}], ${k} < width);
    var score${j} = kept${j};`;
  return `
    ${doubts.decide}
    if (looksAgain) {
      state = ${firstState(fold)};
      for (var done = 0u; done < width; done += ${REREAD * FOLDING}) {
        let k = done + thread % ${FOLDING};
        ${eachCluster(read)}
        ${doubts.mend(REREAD)}
        ${eachCluster((j, k) => `if (any(score${j} != kept${j})) { scores[four * width + ${k}] = score${j}; }`)}
        ${fold.take(REREAD)}
      }
    }`;
}

/** Joins the states of the threads that share rows, and writes the rows' results. */
function finishing({ tiles }: SplitScorePlan, fold: Fold): string {
  const merges = each(Math.log2(FOLDING), (i) => {
    const others = Object.keys(fold.state).map(
      (field) => `subgroupShuffleXor(state.${field}, ${2 ** i})`,
    );
    return `{ let other = State(${others.join(', ')}); ${fold.merge} }`;
  });
  return `
    ${merges}
    var rowTerms = vec4f();
    if (thread % ${FOLDING} == 0) { ${fold.finish} }
    let hasFailed = f32(looks) > settings.mostLooks || any(rowNorm >= vec4f(${TOO_LONG}));
    rowTerms.w = select(f32(looks) / ${SUBGROUP}, 1e20, hasFailed);
    rowTerms = subgroupAdd(rowTerms);
    workgroupBarrier();
    if (thread % ${SUBGROUP} == 0) { stage[thread / ${SUBGROUP}] = bitcast<vec4u>(rowTerms); }
    workgroupBarrier();
    if (thread == 0) {
      for (var i = 1u; i < ${threadsOf(tiles) / SUBGROUP}; i++) { rowTerms += bitcast<vec4f>(stage[i]); }
      terms[u32(settings.firstTerm) + group.x] = rowTerms;
    }`;
}

/** Multiplies a tile's coefficients by the rows' statistics. The first chunk has been fetched. */
function scoring(plan: SplitScorePlan): Record<'declare' | 'multiply', string> & { size: number } {
  const { tiles } = plan;
  const shape = shapeOf(plan);
  const left = operandOf(0, heightOf(tiles), tiles.depth);
  const right = operandOf(left.end, tiles.depth, breadthOf(tiles));
  const slots = tiles.depth / statisticsPerSlot(shape);
  const statistics = statisticsStaging(shape, right, { slots, lanes: FETCHING });
  const coefficients = coefficientStaging(tiles, left);
  const firstSlot = `let firstSlot = chunk * ${slots};`;
  const fetch = `{ ${firstSlot} ${statistics.fetch} ${coefficients.fetch} }`;
  const hasColumns = `firstSlot + ${slots} > ${pairsOf(shape)}`;
  return {
    size: right.end,
    declare: `var chunk = 0u; var fetchedTile = 0u; ${statistics.declare} ${coefficients.declare} ${fetch}`,
    multiply: `
      loop {
        workgroupBarrier();
        ${firstSlot}
        if (tile == 0 && ${hasColumns}) { ${statistics.eachColumn(measuring(plan))} }
        ${statistics.store}
        ${coefficients.store}
        let isLast = chunk == u32(settings.chunks) - 1;
        chunk = select(chunk + 1, 0, isLast);
        fetchedTile = tile + u32(isLast);
        ${fetch}
        workgroupBarrier();
        ${multiplying(tiles, left, right, 'terms')}
        if (isLast) { break; }
      }`,
  };
}

/** The last of the terms counts the second looks. It is huge if the scores cannot be used. */
export const splitScores = (plan: SplitScorePlan): ShaderSource => {
  const { columns, factors, tiles } = plan;
  const fold = foldOf(plan.fold, 'dot', columns);
  const { size, declare, multiply } = scoring(plan);
  const doubts = doubting(columns, factors, FOLDING);
  const reach = `let reach = rowNorm + ${SQUARE_FLOOR * (factors === 'none' ? 1 : columns)};`;
  const code = `
    ${stateType(fold)}
    ${stageOf(tiles, size)}
    fn scalarAt(at: u32) -> f32 { return parameters[at / 4][at % 4]; }
    ${slotReader(shapeOf(plan))}
    ${exactScore(columns, factors)}
    ${doubts.functions}
    ${fold.functions ?? ''}
    ${main(threadsOf(tiles))} {
      let width = u32(settings.width);
      let tileCount = u32(settings.tileCount);
      let top = group.x * ${breadthOf(tiles)};
      let eight = thread / ${FETCHING};
      let lane = thread % ${FETCHING};
      let four = top / 4 + thread / ${FOLDING};
      var state = ${firstState(fold)};
      var norm0 = vec4f();
      var norm1 = vec4f();
      var rowNorm = vec4f();
      var farthest = 0.0;
      ${doubts.declare}
      ${declare}
      for (var tile = 0u; tile < tileCount; tile++) {
        ${beginning(tiles)}
        ${multiply}
        if (tile == 0) { ${sharingNorms(plan)} }
        ${reach}
        ${eachPiece(tiles, folding(plan, fold, doubts))}
      }
      ${reach}
      ${lookingAgain(fold, doubts)}
      ${finishing(plan, fold)}
    }`;
  const layout = ['width', 'tileCount', 'chunks', 'factors', 'biases', 'columnFacts'];
  return {
    directives: TENSOR_DIRECTIVES,
    reads: { data: 'f32', weights: 'vec4f', parameters: 'vec4f', coefficients: 'vec4u' },
    writes: { first: 'vec4f', second: 'vec4f', terms: 'vec4f', scores: 'vec4f' },
    settings: ['firstTerm', 'mostLooks', ...layout, ...(fold.settings ?? ['cutoff'])],
    code,
  };
};
