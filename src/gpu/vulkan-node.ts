// Dawn prints warnings, which nothing can turn off, if it finds no Vulkan driver or an unfit one.
// These tell beforehand, on Linux, when starting it would be in vain.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { env, platform } from 'node:process';

/** Of NVIDIA, its Jetsons, Windows' Linux, Arm, Qualcomm and Vivante. Others are in /dev/dri. */
const GPU_DEVICE = /^(nvidia|nvhost|nvgpu|dxg|mali|kgsl|galcore)/;

function split(...lists: (string | undefined)[]): string[] {
  return lists.join(':').split(':').filter(Boolean);
}

function holds(folder: string, pattern: RegExp): boolean {
  try {
    return readdirSync(folder).some((name) => pattern.test(name));
  } catch {
    // A folder that is there but cannot be listed may hold anything.
    return existsSync(folder);
  }
}

/** A server's plain display adapter is in /dev/dri too, but has no render node. */
function hasGpuDevice(): boolean {
  return holds('/dev/dri', /^renderD/) || holds('/dev', GPU_DEVICE);
}

/** The folders in which Vulkan's loaders look for drivers. Installing a loader leaves one empty. */
function driverFolders(): string[] {
  const roots = split(
    '/etc:/etc/xdg:/usr/share:/usr/local/etc:/usr/local/share:/run/opengl-driver/share',
    env.XDG_CONFIG_HOME ?? `${homedir()}/.config`,
    env.XDG_DATA_HOME ?? `${homedir()}/.local/share`,
    env.XDG_CONFIG_DIRS,
    env.XDG_DATA_DIRS,
    env.CONDA_PREFIX && `${env.CONDA_PREFIX}/share`,
  );
  return roots.map((root) => `${root}/vulkan/icd.d`);
}

/** The loader looks for a bare file name in its own folders. */
function mayExist(driver: string): boolean {
  return !driver.includes('/') || existsSync(driver);
}

/** Whether Dawn is sure to find no driver. */
export function lacksVulkan(): boolean {
  if (platform !== 'linux') return false;
  const only = split(env.VK_DRIVER_FILES, env.VK_ICD_FILENAMES);
  if (only.length > 0) return !only.some(mayExist);
  // A GPU's driver may lie where only its own loader looks.
  if (hasGpuDevice() || split(env.VK_ADD_DRIVER_FILES).some(mayExist)) return false;
  return !driverFolders().some((folder) => holds(folder, /\.json$/));
}

/** Whether Dawn can find at most a software renderer. A driver that the user names may be for anything. */
export function lacksGpu(): boolean {
  const named = split(env.VK_DRIVER_FILES, env.VK_ICD_FILENAMES, env.VK_ADD_DRIVER_FILES);
  return platform === 'linux' && named.length === 0 && !hasGpuDevice();
}
