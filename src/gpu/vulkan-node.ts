import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { env, platform } from 'node:process';

const GPU_DEVICES = ['dri', 'nvidiactl', 'dxg', 'mali0', 'kgsl-3d0'].map((name) => `/dev/${name}`);

/** The files and folders in which Linux's Vulkan loaders look for drivers. */
function driverPlaces(): string[] {
  const split = (...lists: (string | undefined)[]): string[] =>
    lists.join(':').split(':').filter(Boolean);
  const only = split(env.VK_DRIVER_FILES, env.VK_ICD_FILENAMES);
  if (only.length > 0) return only;
  const roots = split(
    '/etc:/etc/xdg:/usr/share:/usr/local/etc:/usr/local/share:/run/opengl-driver/share',
    env.XDG_CONFIG_HOME ?? `${homedir()}/.config`,
    env.XDG_DATA_HOME ?? `${homedir()}/.local/share`,
    env.XDG_CONFIG_DIRS,
    env.XDG_DATA_DIRS,
    env.CONDA_PREFIX && `${env.CONDA_PREFIX}/share`,
  );
  const folders = roots.map((root) => `${root}/vulkan/icd.d`);
  // A GPU's driver may lie where only its own loader looks.
  return [...split(env.VK_ADD_DRIVER_FILES), ...folders, ...GPU_DEVICES];
}

/** Whether Dawn is sure to find no driver. It would print warnings, which nothing can turn off. */
export function lacksVulkan(): boolean {
  if (platform !== 'linux') return false;
  // The loader looks for a bare file name in its own folders.
  return !driverPlaces().some((place) => !place.includes('/') || existsSync(place));
}
