import { wholeLines } from '../../src/formats/text/lines.js';
import { Reading } from '../../src/formats/text/reading.js';
import { describeTable } from '../../src/formats/text/table.js';

/** Reads a table with no file. Its text comes in small pieces, so that rows straddle them. */
export async function readTable(text, options = {}) {
  const pieces = text.match(/[^]{1,256}/g) ?? [];
  const blocks = () => wholeLines('t.csv', pieces, { longestLine: 2 ** 20 });
  const table = await describeTable({ name: 't.csv', blocks }, options);
  const reading = new Reading(table, options.missing ? 'missing' : 'none');
  const rows = [];
  for await (const { data, columns } of reading.batches()) {
    for (let at = 0; at < data.length; at += columns) rows.push([...data.slice(at, at + columns)]);
  }
  const { features, omissions, warnings } = table.selection;
  return {
    names: features.map(({ name }) => name),
    rows,
    omissions: [...table.omissions, ...omissions, ...reading.omissions],
    warnings: [...warnings, ...reading.warnings],
  };
}
