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

export function chosen<Value extends string = string>(id: string): Value {
  return byId<HTMLSelectElement>(id).value as Value;
}

/** Throws, naming the field, if the browser finds its value out of range. */
export function numberIn(id: string): number {
  const { validity, validationMessage, labels, valueAsNumber } = byId<HTMLInputElement>(id);
  if (validity.valid) return valueAsNumber;
  throw new Error(`${labels?.[0].textContent.trim()}: ${validationMessage}`);
}

/** Of the elements with that `data-` attribute, shows those that list `value` in it. */
export function showOnly(attribute: 'tab' | 'method', value: string): void {
  for (const element of document.querySelectorAll<HTMLElement>(`[data-${attribute}]`)) {
    element.hidden = !element.dataset[attribute]?.split(' ').includes(value);
  }
}
