import { Contents } from '../page/contents.js';
import { byId } from '../page/dom.js';
import type { Screen } from '../page/screen.js';
import type { Dataset, PointsSource } from '../points/dataset.js';
import { NoDataYet } from '../tab.js';
import { ColumnPicker } from './column-picker.js';
import { labelledCsv } from './labelled.js';
import { type Records, readRecords } from './records.js';
import { readingReport } from './report.js';
import { selectionOf, suggestedRoles, unusedColumns } from './roles.js';
import { openTable, type ReadingOptions, type TableFile } from './table-file.js';

/** A message that names one of these asks something that the controls can answer. */
const QUESTION = /--(header|decimal|delimiter (,|space))/;

const WIDE_COLUMNS = 32;
const LARGE_BYTES = 2e6;

/** Only the last table's rows are kept, however many files are on the shelf. */
let latest: { table: TableFile; roles: string; records: Records } | undefined;

/** A table from a file, with its own controls for the reader and for the columns. */
export class TableSource implements PointsSource {
  readonly controls = byId<HTMLTemplateElement>('table-controls').content.children[0].cloneNode(
    true,
  ) as HTMLFieldSetElement;
  readonly isTable = true;
  private readonly picker = new ColumnPicker(this.controls.querySelector('.picker') as HTMLElement);
  private opened?: { options: string; table: Promise<TableFile> };

  constructor(private readonly contents: Contents) {}

  get name(): string {
    return this.contents.name;
  }

  get isLarge(): boolean {
    return this.contents.size > LARGE_BYTES;
  }

  /** Rejects a file that is no table. One that could be read in two ways is taken, and then asks. */
  static async open(file: File): Promise<TableSource> {
    const source = new TableSource(await Contents.of(file));
    await source.table().catch((error: unknown) => {
      if (!QUESTION.test(String(error))) throw error;
    });
    return source;
  }

  /** Whether the suggested columns are an embedding, or as many as one has. */
  async isWide(): Promise<boolean> {
    const schema = await this.table().then(
      (table) => table.schema,
      () => undefined,
    );
    if (!schema) return false;
    const roles = suggestedRoles(schema);
    const used = schema.columns.filter((_, d) => roles[d] === 'number');
    return used.length > WIDE_COLUMNS || used.some(({ kind }) => kind === 'list');
  }

  async read(screen: Screen): Promise<Dataset> {
    const { signal } = screen;
    const table = await this.table().catch((error: unknown) => {
      if (!signal.aborted) this.picker.hide();
      throw error;
    });
    signal.throwIfAborted();
    this.picker.show(table.schema);
    const { roles } = this.picker;
    if (roles.every((role) => role === 'unused')) throw new NoDataYet('Choose a column to fit.');
    const selection = selectionOf(table.schema, roles);
    if (latest?.table !== table || latest.roles !== roles.join()) {
      screen.say(`Reading ${this.name}…`);
      latest = { table, roles: roles.join(), records: await readRecords(table, selection, signal) };
    }
    const { records } = latest;
    screen.say('Working…');
    for (const warning of records.warnings) screen.warn(warning);
    screen.details.append(readingReport(table.form, records, unusedColumns(table.schema, roles)));
    return {
      ...records,
      standardize: this.field('standardize').checked,
      dropsGaps: this.field('gaps').value === 'drop',
      labelled: (assignments) => labelledCsv(table, selection, assignments),
    };
  }

  private field(name: string): HTMLInputElement {
    return this.controls.elements.namedItem(name) as HTMLInputElement;
  }

  private readingOptions(): ReadingOptions {
    const given = (name: string): string | undefined => this.field(name).value || undefined;
    if (!this.field('skip').validity.valid)
      throw new Error('--skip must be a whole number from 0.');
    return {
      encoding: given('encoding'),
      delimiter: given('delimiter'),
      decimal: given('decimal') as ReadingOptions['decimal'],
      header: given('header') === undefined ? undefined : given('header') === 'yes',
      na: given('na')
        ?.split(',')
        .map((mark) => mark.trim()),
      skip: Number(given('skip') ?? 0),
    };
  }

  private async table(): Promise<TableFile> {
    const options = this.readingOptions();
    if (this.opened?.options !== JSON.stringify(options)) {
      this.opened = { options: JSON.stringify(options), table: openTable(this.contents, options) };
    }
    return this.opened.table;
  }
}
