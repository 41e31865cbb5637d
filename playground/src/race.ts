import { type BackendInfo, backends } from 'gpu-em';
import { byId, create } from './dom.js';
import { counted, duration, figure, messageOf } from './format.js';
import type { Job } from './panel.js';

interface Lane {
  readonly device: BackendInfo;
  milliseconds?: number;
  note: string;
}

function draw(lanes: readonly Lane[]): void {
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
  byId('lanes').replaceChildren(...items);
}

async function runLane(job: Job, device: BackendInfo, signal: AbortSignal): Promise<Partial<Lane>> {
  let objective = 0;
  const timed = async (): Promise<{ milliseconds: number; nIter: number }> => {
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
  const reached = `${figure(objective)} in ${counted(nIter, 'iteration')}`;
  return { milliseconds, note: `${reached} · first run ${duration(first.milliseconds)}` };
}

export function clearRace(): void {
  draw([]);
}

/** Times one job on each device in turn, and says which won. */
export async function race(job: Job, signal: AbortSignal): Promise<string> {
  const devices = (await backends()).filter(({ available }) => available);
  const lanes: Lane[] = devices.map((device) => ({ device, note: 'Waiting' }));
  draw(lanes);
  // On a phone, the lanes are far below the button.
  byId('lanes').scrollIntoView({ block: 'nearest' });
  for (const lane of lanes) {
    lane.note = 'Running…';
    draw(lanes);
    const outcome = await runLane(job, lane.device, signal).catch((error: unknown) => ({
      note: signal.aborted ? 'Stopped' : messageOf(error),
    }));
    Object.assign(lane, outcome);
  }
  const time = ({ milliseconds }: Lane): number => milliseconds ?? Number.MAX_VALUE;
  const [winner] = lanes.sort((a, b) => time(a) - time(b));
  draw(lanes);
  signal.throwIfAborted();
  if (winner.milliseconds === undefined) throw new Error(winner.note);
  return `${winner.device.name} won the race, in ${duration(winner.milliseconds)}.`;
}
