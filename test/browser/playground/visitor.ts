import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect } from 'chai';
import { useChromium } from '../browsers.js';
import { serveFolder } from '../serve.js';

export const MARKUP = '<img/src=x/onerror=alert(1)>';
export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

const TYPES = { png: 'image/png', jpg: 'image/jpeg', svg: 'image/svg+xml' };

/** A software GPU takes seconds to start for each page, and draws it slowly too. */
const NO_GPU = ['--disable-gpu', '--disable-software-rasterizer'];

let isBuilt = false;

/** Someone who uses the page. Each action resolves once the run that it started has ended. */
class Visitor {
  constructor(
    readonly page,
    readonly folder,
  ) {}

  /** An action marks the stage as busy before it returns, so this waits for that action's run. */
  idle = () => this.page.waitForSelector('#stage[aria-busy=false]', { state: 'attached' });

  async act(action) {
    await action;
    await this.idle();
  }

  click = (selector) => this.act(this.page.click(selector));
  press = (key) => this.act(this.page.keyboard.press(key));
  fill = (selector, text) => this.act(this.page.fill(selector, text));
  choose = (selector, value) => this.act(this.page.selectOption(selector, value));
  tick = (selector, checked = true) => this.act(this.page.setChecked(selector, checked));
  role = (column, role) =>
    this.act(this.page.getByLabel(column, { exact: true }).selectOption(role));

  text = async (selector) => (await this.texts(selector)).join(' ');
  texts = (selector) => this.page.locator(selector).allTextContents();
  count = (selector) => this.page.locator(selector).count();
  objective = async () => Number((await this.text('#objective-value')).replaceAll(',', ''));

  /** Opening a file takes a while before its run starts, or before it is refused. */
  async opening(action) {
    await this.page.evaluate(() => {
      for (const old of document.querySelectorAll('#status .slot, #refusal p'))
        old.dataset.old = '';
    });
    await action();
    const fresh = '#status .slot:not([data-old]), #refusal p:not([data-old])';
    await this.act(this.page.waitForSelector(fresh, { state: 'attached' }));
  }

  /** Drops a file on the page. */
  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ([title, type, base64]) => {
        const transfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        transfer.items.add(new File([bytes], title, { type }));
        return transfer;
      },
      [name, TYPES[name.slice(-3)] ?? '', Buffer.from(content).toString('base64')],
    );
    await this.opening(() => this.page.dispatchEvent('.stage', 'drop', { dataTransfer }));
  }

  /** Chooses files, given as their contents by name, in a file input. */
  pick(selector, contents) {
    const files = Object.entries(contents).map(([name, content]) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(content),
    }));
    return this.opening(() => this.page.setInputFiles(selector, files));
  }

  /** Presses a download's button, and gives the file's path. */
  async save(name) {
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.page.getByRole('button', { name }).click(),
    ]);
    const path = join(this.folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  saved = async (name) => readFileSync(await this.save(name), 'utf8');

  /** Downloads the code and its data, and gives the lines that the code prints in Node. */
  async runCode() {
    await this.save('Its data');
    const options = { cwd: this.folder, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync(process.execPath, [await this.save('Code')], options)
      .slice(0, -1)
      .split('\n');
  }

  /** How many hues cover a good part of the plot's pixels. It is 0 while the rows are grey. */
  hues = () =>
    this.page.locator('#plot canvas').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const counts = new Map();
      for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue, alpha] = data.subarray(at, at + 4);
        if (alpha < 150 || Math.max(red, green, blue) - Math.min(red, green, blue) < 80) continue;
        const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
        const hue = Math.round(3 * angle);
        counts.set(hue, (counts.get(hue) ?? 0) + 1);
      }
      return [...counts.values()].filter((count) => count > 400).length;
    });

  async expectNoResult() {
    const results =
      '#curve, #profiles, #segmented, #swatches, #grids, #code, .downloads, #lanes li';
    expect(await this.count(results)).to.equal(0);
    if (await this.count('#plot')) expect(await this.hues()).to.equal(0);
  }
}

/** Builds and serves the playground for the enclosing suite. The function that it returns opens a page. */
export function usePlayground({ hasGpu = false } = {}) {
  const browser = useChromium(hasGpu ? undefined : NO_GPU);
  let [server, folder] = [];
  const [pages, uncaught] = [[], []];

  before(async () => {
    if (!isBuilt) execFileSync('node_modules/.bin/vite', ['build', 'playground']);
    isBuilt = true;
    // From the parent folder, since a host may put the page under any path.
    server = await serveFolder('playground');
    folder = mkdtempSync(join(tmpdir(), 'gpu-em-playground-'));
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(resolve('.'), join(folder, 'node_modules/gpu-em'), 'junction');
  });
  after(() => {
    server?.close();
    if (folder) rmSync(folder, { recursive: true });
  });
  afterEach(async () => {
    await Promise.all(pages.splice(0).map((page) => page.close()));
    expect(uncaught.splice(0)).to.deep.equal([]);
  });

  return async (tab = 'points', options = {}) => {
    const page = await browser.open(`${server.url}dist/`, options);
    pages.push(page);
    page.setDefaultTimeout(300_000);
    page.on('pageerror', (error) => uncaught.push(error));
    const visitor = new Visitor(page, folder);
    await page.waitForSelector('[role=tab][aria-selected=true]');
    await (tab === 'points' ? visitor.tick('#slowly', false) : visitor.click(`#${tab}`));
    return visitor;
  };
}
