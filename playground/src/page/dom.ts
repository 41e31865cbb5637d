export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Strings become text nodes, so users' text is never read as markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(text: string, onclick: () => unknown): HTMLButtonElement {
  return create('button', { type: 'button', onclick }, text);
}

export function card(title: string, ...children: (Node | string)[]): HTMLElement {
  return create('section', { className: 'card' }, create('h2', {}, title), ...children);
}

export function note(text: string): HTMLElement {
  return create('p', { className: 'note' }, text);
}

/** A box that the keyboard can scroll too. */
export function scroller(ariaLabel: string, content: Node): HTMLElement {
  return create('div', { className: 'scroller', tabIndex: 0, role: 'group', ariaLabel }, content);
}

export function chosen<Value extends string = string>(id: string): Value {
  return byId<HTMLSelectElement>(id).value as Value;
}

export function isChecked(id: string): boolean {
  return byId<HTMLInputElement>(id).checked;
}

/** The words of a label, without those of its control. */
export function wordsOf(label: Element): string {
  return `“${label.firstChild?.textContent?.trim()}”`;
}

/** A field's number. Its range is left to the library, so that the two cannot differ. */
export function numberIn(id: string): number {
  const field = byId<HTMLInputElement>(id);
  if (!Number.isNaN(field.valueAsNumber)) return field.valueAsNumber;
  throw new Error(`${wordsOf(field.parentElement as Element)} needs a number.`);
}

/** Shows the elements whose `data-tab`, `data-method` and `data-search`, if they have them, list these values. */
export function showOnly(values: Record<'tab' | 'method' | 'search', string>): void {
  for (const element of document.querySelectorAll<HTMLElement>('[data-tab], [data-method]')) {
    element.hidden = Object.entries(values).some(
      ([name, value]) => element.dataset[name]?.split(' ').includes(value) === false,
    );
  }
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
