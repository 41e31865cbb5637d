import type { Warning } from 'gpu-em';
import { byId, create } from './dom.js';
import { messageOf } from './format.js';
import { NoDataYet } from './panel.js';

let controller = new AbortController();
let finished: Promise<void> = Promise.resolve();

export function setStatus(text: string): void {
  byId('status').textContent = text;
}

export function showWarning({ message }: Pick<Warning, 'message'>): void {
  byId('warnings').append(create('li', {}, message));
}

function setBusy(busy: boolean): void {
  const stopButton = byId<HTMLButtonElement>('stop');
  // A disabled button would lose the keyboard's place.
  if (!busy && document.activeElement === stopButton) byId('start').focus();
  stopButton.disabled = !busy;
}

export function stop(): void {
  controller.abort();
}

/** The page does one thing at a time: this stops the last, and shows how `work` ends. */
export function begin(work: (signal: AbortSignal) => Promise<string>): void {
  stop();
  controller = new AbortController();
  const { signal } = controller;
  finished = finished.then(async () => {
    byId('error').replaceChildren();
    byId('warnings').replaceChildren();
    setStatus('Working…');
    setBusy(true);
    try {
      setStatus(await work(signal));
    } catch (error) {
      if (signal.aborted) setStatus('Stopped.');
      else if (error instanceof NoDataYet) setStatus(error.message);
      else {
        setStatus('');
        byId('error').textContent = messageOf(error);
      }
    }
    setBusy(false);
  });
}
