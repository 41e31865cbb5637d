import { type BackendInfo, backends } from 'gpu-em';
import { card, create, note as noteOf } from './page/dom.js';
import { counted, duration, figure, messageOf } from './page/format.js';
import type { Screen } from './page/screen.js';
import { inPageWords } from './page/wording.js';
import type { Job } from './tab.js';

const METHOD =
  'Each device runs this job twice. The first run includes compiling its kernels, so the bar shows the second. ' +
  'A figure under the bar is the score that the fit reached, or for mean shift the length of its last move.';

interface Lane {
  readonly device: BackendInfo;
  milliseconds?: number;
  note: string;
}

function draw(list: HTMLElement, lanes: readonly Lane[]): void {
  const times = lanes.flatMap(({ milliseconds }) => milliseconds ?? []);
  const items = lanes.map(({ device, milliseconds, note }) => {
    const bar = create('div', { className: 'bar' });
    bar.style.width = `${milliseconds ? Math.max(1, (100 * milliseconds) / Math.max(...times)) : 0}%`;
    const isSoftware = device.name.startsWith('web') && !device.hardware;
    return create(
      'li',
      { className: milliseconds === Math.min(...times) ? 'fastest' : '', title: device.device },
      create('span', {}, device.name, isSoftware ? ' (software renderer)' : ''),
      create('b', {}, milliseconds === undefined ? '' : duration(milliseconds)),
      bar,
      create('span', { className: 'note' }, note),
    );
  });
  list.replaceChildren(...items);
}

async function runLane(job: Job, device: BackendInfo, signal: AbortSignal): Promise<Partial<Lane>> {
  let objective: number | undefined;
  const timed = async (): Promise<{ milliseconds: number; nIter?: number }> => {
    const started = performance.now();
    const { nIter } = await job.fit({
      backend: device,
      signal,
      onProgress: (progress) => ({ objective } = progress),
      onWarning: () => undefined,
    });
    return { milliseconds: performance.now() - started, nIter };
  };
  const first = await timed();
  const { milliseconds, nIter } = await timed();
  const reached =
    objective === undefined || nIter === undefined
      ? ''
      : `${figure(objective)} in ${counted(nIter, 'iteration')} · `;
  return { milliseconds, note: `${reached}first run ${duration(first.milliseconds)}` };
}

/** Times one job on each device in turn, and says which won. */
export async function race(job: Job, screen: Screen): Promise<string> {
  const { signal } = screen;
  screen.say('Racing…');
  const list = create('ol', {});
  screen.race.append(card('Race', list, noteOf(METHOD)));
  const devices = (await backends()).filter(({ available }) => available);
  const lanes: Lane[] = devices.map((device) => ({ device, note: 'Waiting' }));
  draw(list, lanes);
  // On a phone, the lanes are far below the button.
  list.scrollIntoView({ block: 'nearest' });
  for (const lane of lanes) {
    lane.note = 'Running…';
    draw(list, lanes);
    const outcome = await runLane(job, lane.device, signal).catch((error: unknown) => ({
      note: signal.aborted ? 'Stopped' : inPageWords(messageOf(error)),
    }));
    Object.assign(lane, outcome);
  }
  const time = ({ milliseconds }: Lane): number => milliseconds ?? Number.MAX_VALUE;
  const [winner] = lanes.sort((a, b) => time(a) - time(b));
  draw(list, lanes);
  signal.throwIfAborted();
  if (winner.milliseconds === undefined) throw new Error(winner.note);
  return `${winner.device.name} won the race, in ${duration(winner.milliseconds)}.`;
}
