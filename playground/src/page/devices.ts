import { type BackendChoice, type BackendInfo, backends } from 'gpu-em';
import { byId, chosen, create } from './dom.js';

let listed: BackendInfo[] = [];

export async function listDevices(): Promise<void> {
  listed = (await backends()).filter(({ name }) => name !== 'headlessgl');
  const options = listed.map(({ name, available, device, reason }, i) =>
    create('option', { value: String(i), disabled: !available }, `${name} · ${reason ?? device}`),
  );
  byId('device').append(...options);
}

export function chosenDevice(): BackendChoice {
  return listed[Number(chosen('device'))] ?? 'auto';
}
