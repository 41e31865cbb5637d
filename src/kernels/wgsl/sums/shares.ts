import type { ShaderSource } from '../../../core/kernel.js';
import { closeness } from '../product/folds.js';
import { each, main } from '../text.js';
import { MATRIX_THREADS } from './tiles.js';

/** How a row's weighted share of a cluster follows from its score, and what the product's fold wrote. */
export type ShareName =
  | 'responsibility'
  | 'anyResponsibility'
  | 'pull'
  | 'plainPull'
  | 'quickPull'
  | 'membership'
  | 'label'
  | 'kernel'
  | 'score';

export interface Share {
  readonly settings: readonly string[];
  /** Whether many shares are 0, so that looking for those pays. */
  readonly isSparse: boolean;
  readonly reads: Readonly<Record<string, string>>;
  /** Defines `scoreAt(four, k)`, `factsAt(four)`, and from those `sharesOf(score, facts, k)`, all for four rows. */
  readonly code: string;
}

/** As on the CPU, a density below e to this power of the row's largest counts as 0. */
export const NEGLIGIBLE = -60;

const RESPONSIBILITY = `facts.factor * exp2(${Math.LOG2E / 2} * (facts.first - score))`;

export function shareOf(name: ShareName, width: number): Share {
  const share = (body: string, more: Partial<Share> = {}, functions = ''): Share => {
    const { reads = { scores: 'vec4f', first: 'vec4f', second: 'vec4f' } } = more;
    const code = `${functions}
      struct Facts { first: vec4f, factor: vec4f }
      fn factsAt(four: u32) -> Facts { return Facts(first[four], ${reads.weights ? 'weights' : 'second'}[four]); }
      fn scoreAt(four: u32, k: u32) -> vec4f { return ${reads.scores ? `scores[four * ${width} + k]` : 'vec4f()'}; }
      fn sharesOf(score: vec4f, facts: Facts, k: u32) -> vec4f { ${body} }`;
    return { settings: [], isSparse: false, ...more, reads, code };
  };
  const fuzzy = (power: string, isPlain: boolean, arePositive = false): Share =>
    share(
      `let u = closeness(facts.first, score); return facts.factor * ${power};`,
      { settings: ['exponent', 'power'] },
      closeness(isPlain, arePositive),
    );
  switch (name) {
    case 'responsibility':
      return share(
        `return select(vec4f(), ${RESPONSIBILITY}, facts.first - score > vec4f(${2 * NEGLIGIBLE}));`,
        { isSparse: true },
      );
    case 'anyResponsibility':
      return share(`return ${RESPONSIBILITY};`);
    case 'quickPull':
      return fuzzy('u * u', true, true);
    case 'pull':
      return fuzzy('select(vec4f(), pow(u, vec4f(settings.power)), u > vec4f())', false);
    case 'plainPull':
      return fuzzy('u * u', true);
    case 'membership':
      return fuzzy('u', false);
    case 'score':
      return share('return score;');
    case 'kernel':
      // `scale` turns distances into squared bandwidths, and a `reach` above 0 makes the kernel flat.
      return share(
        `let distance = min(score, vec4f(1e30 / max(settings.scale, 1))) * settings.scale;
        let inside = step(distance, vec4f(settings.reach));
        return facts.factor * select(exp(-0.5 * distance), inside, settings.reach > 0);`,
        {
          settings: ['scale', 'reach'],
          isSparse: true,
          reads: { scores: 'vec4f', first: 'vec4f', weights: 'vec4f' },
        },
      );
    case 'label':
      return share('return select(vec4f(), facts.factor, facts.first == vec4f(f32(k)));', {
        isSparse: true,
        reads: { first: 'vec4f', weights: 'vec4f' },
      });
  }
}

/** Writes the shares out, row after row, for the methods that return them. */
export const shareMatrix = ({
  share,
  width,
}: {
  share: ShareName;
  width: number;
}): ShaderSource => {
  const { reads, settings, code } = shareOf(share, width);
  return {
    reads,
    writes: { matrix: 'f32' },
    settings: ['count', 'fours', ...settings],
    code: `${code}
      ${main(MATRIX_THREADS)} {
        let count = u32(settings.count);
        let cell = group.x * ${MATRIX_THREADS} + thread;
        let four = cell / count;
        if (four >= u32(settings.fours)) { return; }
        let shares = sharesOf(scoreAt(four, cell % count), factsAt(four), cell % count);
        ${each(4, (i) => `matrix[(4 * four + ${i}) * count + cell % count] = shares[${i}];`)}
      }`,
  };
};
