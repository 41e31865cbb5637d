// The page's state is its form and each tab's shelf of data. All else is on a `Screen`, which any
// change of that state throws away whole, and which `refresh` then makes anew.

import { adaptFields } from './methods.js';
import { chosenDevice, listDevices } from './page/devices.js';
import { byId, chosen, isChecked, pause, showOnly } from './page/dom.js';
import { setUpFiles } from './page/file-drop.js';
import { counted, listOf } from './page/format.js';
import { Screen } from './page/screen.js';
import { setUpTabs } from './page/tabs.js';
import { PictureTab } from './picture/tab.js';
import { PointsTab } from './points/tab.js';
import { race } from './race.js';
import { type Fitted, NoDataYet, type Run, type Tab } from './tab.js';
import { TextTab } from './text/tab.js';

/** A fit waits this many milliseconds for the next key. */
const TYPING_PAUSE = 400;

interface Occasion {
  readonly isTyping?: boolean;
  readonly isRace?: boolean;
}

const tabs: Record<string, Tab> = {
  points: new PointsTab(() => refresh()),
  picture: new PictureTab(),
  text: new TextTab(),
};
let openTab = 'points';
let screen = new Screen();

function summaryOf({ backend, nIter }: Fitted): string {
  if (nIter === undefined) return 'Finished.';
  return `Finished after ${counted(nIter, 'iteration')} on ${backend}.`;
}

async function fill(own: Screen, { isTyping, isRace }: Occasion): Promise<string> {
  const { signal } = own;
  const job = await tabs[openTab].prepare(own);
  if (isTyping) await pause(TYPING_PAUSE);
  signal.throwIfAborted();
  const run: Run = {
    backend: chosenDevice(),
    signal,
    onWarning: ({ message }) => own.warn(message),
  };
  const fitted = await job.show(run, !isRace).catch((error: unknown) => {
    // The curve of half a fit would look like that of a whole one.
    own.progress.replaceChildren();
    throw error;
  });
  return isRace ? race(job, own) : summaryOf(fitted);
}

function refresh(occasion: Occasion = {}): void {
  const method = chosen(`${openTab}-method`);
  showOnly({ tab: openTab, method, search: isChecked('search') ? 'yes' : 'no' });
  adaptFields(method);
  screen.close();
  const own = new Screen();
  screen = own;
  fill(own, occasion).then(
    (summary) => own.finish(summary),
    (error: unknown) => {
      if (own.signal.aborted) own.finish('Stopped.');
      else if (error instanceof NoDataYet) own.finish(error.message);
      else own.fail(error);
    },
  );
}

/** A bandwidth is in the units of the data that it was typed for. */
function refreshForNewData(occasion?: Occasion): void {
  byId<HTMLInputElement>('bandwidth').value = '';
  refresh(occasion);
}

async function open(files: readonly File[]): Promise<void> {
  const tab = openTab;
  screen.opening(listOf(files.map(({ name }) => name)));
  try {
    await tabs[tab].open(files);
    if (tab === openTab) refreshForNewData();
  } catch (error) {
    screen.refuse(error);
  }
}

byId('start').addEventListener('click', () => refresh());
byId('stop').addEventListener('click', () => screen.stop());
byId('race').addEventListener('click', () => refresh({ isRace: true }));
byId('device').addEventListener('input', () => refresh());
byId('options').addEventListener('submit', (event) => event.preventDefault());
byId('options').addEventListener('input', (event) => {
  const control = event.target as HTMLElement;
  const occasion = { isTyping: control.matches('textarea, [type=text], [type=number]') };
  if (control.closest('.data')) refreshForNewData(occasion);
  else refresh(occasion);
});
setUpFiles((files) => void open(files));
setUpTabs((id) => {
  openTab = id;
  refreshForNewData();
});
await listDevices();
