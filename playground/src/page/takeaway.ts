import { button, card, create, note, scroller } from './dom.js';
import type { Screen } from './screen.js';

/** A file that the result can be saved as. It is made only when it is asked for. */
export interface Download {
  readonly title: string;
  readonly name: string;
  make(): BlobPart | Promise<BlobPart>;
}

/** A program that repeats a fit. */
export interface Program {
  readonly name: string;
  readonly code: string;
  /** The file that it reads, if the page has to supply one. */
  readonly input?: Download;
}

/** A browser may still be reading a file some time after the click. */
const LINK_LIFETIME = 60_000;

function downloadButton(screen: Screen, download: Download): HTMLElement {
  const save = async (): Promise<void> => {
    const blob = new Blob([await download.make()], { type: 'application/octet-stream' });
    const href = URL.createObjectURL(blob);
    create('a', { href, download: download.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), LINK_LIFETIME);
  };
  const element = button(download.title, () => save().catch((error) => screen.complain(error)));
  element.append(' ', create('small', {}, download.name.replace(/.*\./, '.')));
  return element;
}

/** Offers the results of a finished fit. */
export function offer(screen: Screen, downloads: readonly Download[], program: Program): void {
  const buttons = (list: readonly Download[]): HTMLElement =>
    create('div', { className: 'downloads' }, ...list.map((one) => downloadButton(screen, one)));
  const { name, code, input } = program;
  const script = { title: 'Code', name, make: () => code };
  screen.takeaway.append(card('Download', buttons(downloads)));
  screen.details.append(
    card(
      'Repeat this fit',
      scroller('The code', create('pre', { id: 'code' }, code)),
      buttons(input ? [script, input] : [script]),
      ...(input
        ? [note(`Save both in one folder, and run: npm install gpu-em && node ${name}`)]
        : []),
    ),
  );
}

/** A value as source code. JSON's quoting keeps any name of a column or a file a string. */
export function codeOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(codeOf).join(', ')}]`;
  return JSON.stringify(value).replace(/^"([^'\\]*)"$/, "'$1'");
}

/** An options object as source code, with `more` entries that are code already. */
export function literalOf(options: object, ...more: string[]): string {
  const entries = Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${codeOf(value)}`);
  return `{\n${[...entries, ...more].map((entry) => `  ${entry},\n`).join('')}}`;
}

/** A program for Node, whose `lines` find the fitted data in `data`. */
export function nodeProgram(
  stem: string,
  data: unknown,
  imports: string,
  lines: string[],
): Program {
  const input = { title: 'Its data', name: `${stem}.data.json`, make: () => JSON.stringify(data) };
  const code = [
    "import { readFileSync } from 'node:fs';",
    `import { ${imports} } from 'gpu-em';`,
    '',
    `const data = JSON.parse(readFileSync(${codeOf(input.name)}, 'utf8'));`,
    ...lines,
    '',
  ];
  return { name: `${stem}.mjs`, code: code.join('\n'), input };
}
