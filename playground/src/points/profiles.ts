import { card, create, note } from '../page/dom.js';
import { counted, percent } from '../page/format.js';
import { clusterColor, clusterShape } from './colors.js';
import type { Task } from './task.js';
import { type Trait, traitFinder } from './traits.js';

const MOST_PROFILES = 64;

function traitItem({ name, own, overall, distance }: Trait): HTMLElement {
  const arrow = create(
    'span',
    { className: 'arrow', role: 'img', ariaLabel: distance > 0 ? 'high' : 'low' },
    distance > 0 ? '↑' : '↓',
  );
  return create(
    'li',
    {},
    arrow,
    create('span', {}, name),
    create('b', {}, own),
    create('small', {}, `(${overall})`),
  );
}

/** Each cluster's size, and what sets it apart. The largest comes first. */
export function profiles(
  names: readonly string[],
  task: Task,
  labels: Int32Array,
  clusters: number,
): HTMLElement {
  const groups = Array.from({ length: clusters }, (_, label) => ({
    label,
    members: [] as number[],
  }));
  labels.forEach((label, i) => {
    groups[label].members.push(i);
  });
  groups.sort((a, b) => b.members.length - a.members.length);
  const traitsOf = traitFinder(names, task);
  const items = groups.slice(0, MOST_PROFILES).map(({ label, members }) => {
    const glyph = create(
      'span',
      { className: 'glyph', ariaHidden: 'true' },
      clusterShape(label).glyph,
    );
    const size = `${counted(members.length, 'row')}, ${percent(members.length / labels.length)}`;
    const traits = traitsOf(members).map(traitItem);
    const item = create(
      'li',
      {},
      create('h3', {}, glyph, `Cluster ${label}`, create('small', {}, size)),
      traits.length > 0
        ? create('ul', {}, ...traits)
        : note(members.length > 0 ? 'Near the average in every column.' : 'Empty.'),
    );
    item.style.setProperty('--cluster', clusterColor(label));
    return item;
  });
  const which = clusters > MOST_PROFILES ? ` These are the ${MOST_PROFILES} largest.` : '';
  return card(
    `What sets the ${clusters === 1 ? 'cluster' : counted(clusters, 'cluster')} apart`,
    create('ol', { id: 'profiles' }, ...items),
    note(`A cluster's most unusual means and shares, with those of all rows in brackets.${which}`),
  );
}
