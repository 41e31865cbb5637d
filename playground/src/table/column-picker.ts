import type { Schema } from '../../../src/formats/columns.js';
import { button, create } from '../page/dom.js';
import { possibleRoles, type Role, suggestedRoles } from './roles.js';

const TITLES: Record<Role, string> = {
  number: 'Number',
  category: 'Category',
  unused: 'Leave out',
};

/** A menu of roles for each column of a table. */
export class ColumnPicker {
  private menus: HTMLSelectElement[] = [];
  /** The columns that the menus are for. */
  private key = '';

  constructor(private readonly element: HTMLElement) {}

  get roles(): Role[] {
    return this.menus.map(({ value }) => value as Role);
  }

  /** Lists a table's columns. If they are those of last time, the user's choices stay. */
  show(schema: Schema): void {
    const key = JSON.stringify(schema.columns.map(({ name, kind }) => [name, kind]));
    this.element.hidden = false;
    if (key === this.key) return;
    this.key = key;
    const suggested = suggestedRoles(schema);
    this.menus = schema.columns.map((column) => {
      const options = possibleRoles(column).map((value) =>
        create('option', { value }, TITLES[value]),
      );
      return create('select', { ariaLabel: column.name }, ...options);
    });
    const labels = schema.columns.map(({ name, length }, d) => {
      const title = length ? `${name} (${length} numbers)` : name;
      return create('label', {}, create('span', {}, title), this.menus[d]);
    });
    const resetButton = (title: string, roles?: Role[]): HTMLElement =>
      button(title, () => {
        this.assign(roles);
        this.element.dispatchEvent(new Event('input', { bubbles: true }));
      });
    this.assign(suggested);
    this.element.replaceChildren(
      create('div', { className: 'columns' }, ...labels),
      create(
        'div',
        { className: 'buttons' },
        resetButton('Suggested', suggested),
        resetButton('None'),
      ),
    );
  }

  hide(): void {
    this.element.hidden = true;
  }

  private assign(roles?: readonly Role[]): void {
    this.menus.forEach((menu, d) => {
      menu.value = roles?.[d] ?? 'unused';
    });
  }
}
