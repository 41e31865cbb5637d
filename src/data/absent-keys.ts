import { count } from '../core/errors.js';
import type { Warning } from '../core/types.js';
import { cellOf, type Fields, unknownKey } from './records.js';

/** So many records seldom all lack a key by chance. */
const MANY_RECORDS = 20;

const plain = (key: string): string => key.toLowerCase().replace(/[\s_.-]/g, '');

function hasKey(record: Fields, key: string): boolean {
  return cellOf(record, key) !== undefined || Object.prototype.hasOwnProperty.call(record, key);
}

/** Where cells may be absent, a key under another name would pass for a column of gaps. */
export function checkAbsentKeys(
  records: readonly Fields[],
  keys: readonly string[],
  warn?: (warning: Warning) => void,
): void {
  const absent = keys.filter((key) => !records.some((one) => hasKey(one, key)));
  if (absent.length === 0) return;
  const others = Object.keys(records[0]).filter((key) => keys.indexOf(key) < 0);
  for (const key of absent) {
    const twin = others.find((other) => plain(other) === plain(key));
    if (twin !== undefined) throw unknownKey('record', key, [twin]);
  }
  const hasOnlyOthers = absent.length === keys.length && others.length > 0;
  if (!hasOnlyOthers && records.length < MANY_RECORDS) return;
  const more =
    absent.length > 1 ? `, or ${count(absent.length - 1, 'other key')} of the model` : '';
  const message =
    `No record has the key ${JSON.stringify(absent[0])}${more}, so those cells count as missing. ` +
    'Check the names, or give such cells as null.';
  warn?.({ code: 'skipped', message });
}
