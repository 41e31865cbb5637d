import { range } from '../../../core/arrays.js';
import type { AdapterTraits } from '../../../core/kernel.js';
import { powerOfTwoWithin } from '../product/tiles.js';
import { each, main, shaderOf } from '../text.js';

export interface ClimbPlan {
  readonly columns: number;
  readonly flat: boolean;
  readonly threads: number;
  /** The points that a thread keeps in registers. */
  readonly points: number;
}

/** A workgroup's threads form at most this many teams. Each team shares out the rows for its own points. */
const MOST_TEAMS = 16;

/** Fewer points than this fill a large GPU only if each has a workgroup to itself. */
export const FEW_POINTS = 1024;

/** Enough workgroups to fill a large GPU several times over. */
const GROUPS = 2048;

/** With 128 threads, this many sums each leave room for the points in 16 KB of shared memory. */
const MOST_SUMS = 28;

/** A thread adds this many fours of rows in a row, which bounds the rounding error. */
const LONGEST_RUN = 512;

export function climbPlan(
  { count, columns, flat }: { count: number; columns: number; flat: boolean },
  { hardware }: AdapterTraits,
): ClimbPlan {
  if (!hardware) return { columns, flat, threads: MOST_TEAMS, points: 1 };
  if (count < FEW_POINTS) return { columns, flat, threads: 256, points: 1 };
  const points = Math.min(Math.floor(MOST_SUMS / (columns + 1)), 8);
  return { columns, flat, threads: 128, points };
}

/** Teams share their reads of the rows, so there are as many as leave enough workgroups to fill the GPU. */
export function teamsFor(
  count: number,
  { points }: ClimbPlan,
  { hardware }: AdapterTraits,
): number {
  const wanted = count / points / (hardware ? GROUPS : 4);
  return Math.min(powerOfTwoWithin(wanted), MOST_TEAMS);
}

/** Adds four rows to the sums of a thread's point number `p`. */
function addRows({ columns, flat }: ClimbPlan, p: number): string {
  const first = p * (columns + 1);
  const squared = range(columns).map((d) => `z${d} * z${d}`);
  const kernel = flat
    ? 'select(vec4f(), w, squared <= vec4f(settings.reach))'
    : 'w * exp2(-squared)';
  return `{
    ${each(columns, (d) => `let gap${d} = x${d} - y${p}_${d}; let z${d} = gap${d} * stretch${d};`)}
    let squared = ${squared.join(' + ')};
    let share = ${kernel};
    ${each(columns, (d) => each(4, (row) => `sum${first + d} += share[${row}] * gap${d}[${row}];`))}
    sum${first + columns} += (share.x + share.y) + (share.z + share.w);
  }`;
}

/** Defines `sumRows`, which leaves in `sums` a thread's part of Σp·(row − point) and of Σp, for each of its points. */
function sumRows(plan: ClimbPlan): string {
  const { columns, flat, threads, points } = plan;
  const entries = points * (columns + 1);
  // With this factor on the scales, the Gaussian is a power of two.
  const stretch = flat ? 1 : Math.sqrt(Math.LOG2E / 2);
  const value = (at: number): string => `read${at >> 2}[${at % 4}]`;
  const column = (d: number): string[] => range(4).map((row) => value(row * columns + d));
  return `
    fn sumRows(thread: u32, teams: u32) {
      let first = thread % teams * ${points};
      let lanes = ${threads} / teams;
      ${each(columns, (d) => `let stretch${d} = settings.scale${d} * ${stretch};`)}
      ${each(points, (p) => each(columns, (d) => `let y${p}_${d} = places[first + ${p}][${d}];`))}
      ${each(entries, (e) => `sums[${e}][thread] = 0;`)}
      let isNeeded = ${range(points)
        .map((p) => `isMoving[first + ${p}]`)
        .join(' || ')};
      let fours = select(0, u32(settings.fours), isNeeded);
      for (var four = thread / teams; four < fours; ) {
        ${each(entries, (e) => `var sum${e} = 0f;`)}
        for (let end = min(four + ${LONGEST_RUN} * lanes, fours); four < end; four += lanes) {
          let w = weights[four];
          ${each(columns, (i) => `let read${i} = data[four * ${columns} + ${i}];`)}
          ${each(columns, (d) => `let x${d} = vec4f(${column(d).join()});`)}
          ${each(points, (p) => addRows(plan, p))}
        }
        ${each(entries, (e) => `sums[${e}][thread] += sum${e};`)}
      }
    }`;
}

/**
 * Moves `count` points `moves` times. Points climb alone, so no workgroup waits for another.
 * `start` is D × P, and each page of `states` is as `movePoints` has it. Move m writes page m × `paging`,
 * and raises `longest[m]` to the bits of its length. `totals` has the last sums, as `shiftPoints` does.
 */
export const climb = shaderOf('climb', (plan: ClimbPlan) => {
  const { columns, threads, points } = plan;
  const entries = points * (columns + 1);
  const scales = range(columns).map((d) => `scale${d}`);
  const total = (entry: number): string => `sums[firstSum + ${entry}][team]`;
  const totalAt = (d: number): string =>
    `4 * (${Math.floor(d / 3)} * count + point) + ${1 + (d % 3)}`;
  return {
    reads: { data: 'vec4f', weights: 'vec4f', start: 'f32' },
    writes: { states: 'f32', longest: 'atomic<u32>', totals: 'f32' },
    settings: ['count', 'fours', 'teams', 'moves', 'paging', 'tol', 'reach', ...scales],
    code: `
      var<workgroup> sums: array<array<f32, ${threads}>, ${entries}>;
      var<workgroup> places: array<array<f32, ${columns}>, ${MOST_TEAMS * points}>;
      var<workgroup> isMoving: array<bool, ${MOST_TEAMS * points}>;
      ${sumRows(plan)}
      ${main(threads)} {
        let count = u32(settings.count);
        let teams = u32(settings.teams);
        let moves = u32(settings.moves);
        // The first threads each look after one point.
        let point = group.x * teams * ${points} + thread;
        let isKeeper = thread < teams * ${points} && point < count;
        let team = thread / ${points};
        let firstSum = thread % ${points} * ${columns + 1};
        var stride = 0f;
        var density = 0f;
        if (isKeeper) {
          ${each(columns, (d) => `places[thread][${d}] = start[${d} * count + point];`)}
          isMoving[thread] = true;
        }
        for (var turn = 0u; turn < moves; turn++) {
          workgroupBarrier();
          sumRows(thread, teams);
          for (var half = ${threads / 2}u; half >= teams; half /= 2) {
            workgroupBarrier();
            if (thread < half) { ${each(entries, (e) => `sums[${e}][thread] += sums[${e}][thread + half];`)} }
          }
          workgroupBarrier();
          if (isKeeper && isMoving[thread]) {
            density = ${total(columns)};
            totals[4 * point] = density;
            var squared = 0f;
            ${each(
              columns,
              (d) => `{
                totals[${totalAt(d)}] = ${total(d)};
                let pull = ${total(d)} / max(density, 1e-37);
                // A move too small for float32 to make would be asked for again forever.
                let made = select(0, pull, abs(pull) > 6e-8 * abs(places[thread][${d}]));
                places[thread][${d}] += made;
                squared += (made * settings.scale${d}) * (made * settings.scale${d});
              }`,
            )}
            stride = min(sqrt(squared), 1e30);
            atomicMax(&longest[turn], bitcast<u32>(stride));
            isMoving[thread] = stride > settings.tol;
          }
          if (isKeeper && (settings.paging > 0 || turn + 1 == moves)) {
            let at = turn * u32(settings.paging) * ${columns + 2} * count + point;
            ${each(columns, (d) => `states[at + ${d} * count] = places[thread][${d}];`)}
            states[at + ${columns} * count] = stride;
            states[at + ${columns + 1} * count] = density;
          }
        }
      }`,
  };
});
