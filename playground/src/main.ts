import { begin, setStatus, showWarning, stop } from './activity.js';
import { Curve } from './curve.js';
import { chosenDevice, listDevices } from './devices.js';
import { byId, chosen, showOnly } from './dom.js';
import { setUpFiles } from './file-drop.js';
import { counted } from './format.js';
import type { Panel } from './panel.js';
import { PicturePanel } from './picture/panel.js';
import { PointsPanel } from './points/panel.js';
import { clearRace, race } from './race.js';
import { setUpTabs } from './tabs.js';
import { TextPanel } from './text/panel.js';

const curve = new Curve();
const panels: Record<string, Panel> = {
  points: new PointsPanel(start),
  picture: new PicturePanel(),
  text: new TextPanel(start),
};
let panel = panels.points;

/** Fits the open tab's data, after reading `file` into it. */
function start(file?: File): void {
  const current = panel;
  showOnly('method', chosen('method'));
  begin(async (signal) => {
    if (file) await current.load(file);
    clearRace();
    const job = await current.job();
    curve.restart(job.objective);
    const { backend, nIter } = await job.show({
      backend: chosenDevice(),
      signal,
      onProgress: ({ objective }) => curve.add(objective),
      onWarning: showWarning,
    });
    return `Finished after ${counted(nIter, 'iteration')} on ${backend}.`;
  });
}

byId('start').addEventListener('click', () => start());
byId('stop').addEventListener('click', stop);
byId('race').addEventListener('click', () =>
  begin(async (signal) => {
    setStatus('Racing…');
    return race(await panel.job(), signal);
  }),
);
byId('device').addEventListener('change', () => start());
byId('options').addEventListener('change', () => start());
byId('options').addEventListener('submit', (event) => event.preventDefault());
setUpFiles(start);
setUpTabs((id) => {
  panel = panels[id];
  // It is in the data's units, which differ from tab to tab.
  byId<HTMLInputElement>('bandwidth').value = '';
  start();
});
await listDevices();
