import { byId, create } from './dom.js';

export interface Source {
  readonly name: string;
  /** Its own part of the form, which keeps its settings while other data is chosen. */
  readonly controls?: HTMLElement;
}

/** A tab's list of data. A file that is opened joins the list, so it replaces nothing. */
export class Shelf<Item extends Source> {
  private readonly items: Item[] = [];
  private readonly select: HTMLSelectElement;

  constructor(
    private readonly tab: string,
    items: readonly Item[],
    private readonly onChoose?: (item: Item) => void,
  ) {
    this.select = byId(`${tab}-source`);
    this.select.addEventListener('input', () => this.showChosen());
    for (const item of items) this.list(item);
    this.showChosen();
  }

  get chosen(): Item {
    return this.items[this.select.selectedIndex];
  }

  add(item: Item): void {
    this.list(item).selected = true;
    this.showChosen();
  }

  private list(item: Item): HTMLOptionElement {
    const copies = this.items.filter(({ name }) => name === item.name).length;
    this.items.push(item);
    const text = copies > 0 ? `${item.name} (${copies + 1})` : item.name;
    return this.select.appendChild(create('option', {}, text));
  }

  private showChosen(): void {
    byId(`${this.tab}-controls`).replaceChildren(this.chosen.controls ?? '');
    this.onChoose?.(this.chosen);
  }
}
