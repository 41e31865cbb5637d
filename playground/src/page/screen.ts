import { byId, create } from './dom.js';
import { counted, messageOf } from './format.js';
import { inPageWords } from './wording.js';

/** Puts a new, empty element in a place of the page, instead of the last screen's. */
function takeOver(id: string): HTMLElement {
  const element = create('div', { className: 'slot' });
  byId(id).replaceChildren(element);
  return element;
}

function setBusy(isBusy: boolean): void {
  const stop = byId<HTMLButtonElement>('stop');
  // A disabled button would lose the keyboard's place.
  if (!isBusy && document.activeElement === stop) byId('start').focus();
  stop.disabled = !isBusy;
  byId('stage').ariaBusy = String(isBusy);
  if (!isBusy) byId('stage').style.minHeight = '';
}

/**
 * All that the page shows of one run. The next screen takes its elements' places, so whatever a
 * late run still writes goes to elements that are no longer in the page.
 */
export class Screen {
  readonly stage = takeOver('stage');
  readonly details = takeOver('details');
  readonly takeaway = takeOver('takeaway');
  readonly progress = takeOver('progress');
  readonly race = takeOver('lanes');
  private readonly status = takeOver('status');
  private readonly error = takeOver('error');
  private readonly refusal = takeOver('refusal');
  private readonly warnings = takeOver('warnings');
  private readonly warned = new Set<string>();
  private readonly stopping = new AbortController();
  private readonly closing = new AbortController();

  /** Aborted once the screen is replaced. */
  readonly closed = this.closing.signal;
  /** Aborted then too, or by Stop. */
  readonly signal = this.stopping.signal;

  constructor() {
    this.say('Working…');
    setBusy(true);
  }

  say(status: string): void {
    this.status.textContent = status;
  }

  warn(message: string): void {
    if (this.closed.aborted) return;
    this.warned.add(inPageWords(message));
    const summary = create('summary', {}, counted(this.warned.size, 'warning'));
    const list = create('ul', {}, ...[...this.warned].map((text) => create('li', {}, text)));
    this.warnings.replaceChildren(create('details', { open: true }, summary, list));
  }

  complain(error: unknown): void {
    if (this.closed.aborted) return;
    this.error.replaceChildren(create('p', {}, inPageWords(messageOf(error))));
  }

  opening(names: string): void {
    this.refusal.textContent = `Opening ${names}…`;
  }

  /** Says why a file was not opened. The screen still shows the data from before. */
  refuse(error: unknown): void {
    const message = `${inPageWords(messageOf(error))} The page keeps the data that it had.`;
    this.refusal.replaceChildren(create('p', {}, message));
  }

  finish(status: string): void {
    this.say(status);
    if (!this.closed.aborted) setBusy(false);
  }

  fail(error: unknown): void {
    this.complain(error);
    this.finish('');
  }

  stop(): void {
    this.stopping.abort();
  }

  close(): void {
    // On a phone the form is below the stage, and must not move away under a finger.
    const stage = byId('stage');
    stage.style.minHeight = byId('options').matches(':focus-within')
      ? `${stage.offsetHeight}px`
      : '';
    this.closing.abort();
    this.stop();
  }
}
