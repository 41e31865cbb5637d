import { clean } from './numbers.js';

/** NumPy and PyTorch print an array, and NumPy 2 each of its numbers, as a call. */
const ARRAY_CALL = /^(?:array|tensor)\((\[[^\]]*\]+)[^\]]*\)$/;
const NUMBER_CALL = /np\.\w+\(([^()]*)\)/g;
const BRACKETS = /^(?:\[\[([^[\]]*)\]\]|\[([^[\]]*)\]|\(([^()]*)\)|\{([^{}]*)\})$/;
const ITEM = /^(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|-?inf|nan|none|null|\.\.\.)$/i;

/** The items of a cell in brackets, such as `[1, 2]` or `[1. 2.]`. */
export function itemsOf(cell: string): string[] | undefined {
  const text = clean(cell);
  if (!/[\])}]/.test(text.slice(-1))) return undefined;
  const bare = text.replace(ARRAY_CALL, '$1').replace(NUMBER_CALL, '$1');
  const inside = BRACKETS.exec(bare)?.slice(1).join('').trim();
  if (inside === undefined) return undefined;
  return inside ? inside.split(inside.includes(',') ? ',' : /\s+/).map((item) => item.trim()) : [];
}

/** How many items a list of numbers has. It is undefined for any other cell. */
export function listLength(cell: string): number | undefined {
  const items = itemsOf(cell);
  return items?.every((item) => ITEM.test(item)) ? items.length : undefined;
}

/** A cell such as `[1]` could be a footnote, so it is a list only in a column of longer ones. */
export function isList(cell: string): boolean {
  return (listLength(cell) ?? 0) > 1;
}
