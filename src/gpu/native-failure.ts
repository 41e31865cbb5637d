import { messageOf } from '../core/errors.js';
import { BrokenInstall } from './platform.js';

const GET_BUILD_TOOLS =
  'On Debian or Ubuntu, run: apt-get install build-essential pkg-config python-is-python3 ' +
  'libx11-dev libxi-dev libxext-dev';

const ABSENT = {
  webgpu: 'The optional webgpu package is not installed here. Run: npm install webgpu',
  gl: `The gl package is not installed here, or failed to build. ${GET_BUILD_TOOLS} && npm install gl`,
};

/** What a loader's message may hold, and the remedy. */
const REMEDIES: readonly [RegExp, string][] = [
  [
    /GLIBCXX_|CXXABI_/,
    "The system's libstdc++ is too old. Use Debian 12, Ubuntu 22.04 or later, or put a newer " +
      'libstdc++ on LD_LIBRARY_PATH',
  ],
  [/GLIBC_/, "The system's C library is too old. Use a newer system or image"],
  [/--allow-ffi/, 'Start Deno with --allow-ffi'],
  [
    /experimental-vm-modules|dynamic import callback|Jest/,
    "A sandbox such as Jest's forbids it. Set NODE_OPTIONS=--experimental-vm-modules, or name " +
      "backend: 'cpu' in tests",
  ],
  [/did not self-register/, 'It loads in one thread of a process only. Keep its fits in that one'],
  [/cannot open shared object/, 'Install the system package that has this library'],
  [/NODE_MODULE_VERSION/, 'It was built for another version of Node. Run: npm rebuild'],
];

/** Why a native package does not load, and what to do about it. */
export function nativeFailure(name: keyof typeof ABSENT, error: unknown): Error {
  const cause = messageOf(error);
  if (/locate the bindings file/.test(cause))
    return new Error(`The gl package is not built. ${GET_BUILD_TOOLS} && npm rebuild gl`);
  const isAbsent = new RegExp(`(Cannot|Could not) find (package|module) '${name}'`);
  if (isAbsent.test(cause)) return new Error(ABSENT[name]);
  const remedy = REMEDIES.find(([sign]) => sign.test(cause))?.[1] ?? `Run: npm install ${name}`;
  const firstLine = cause.split('\n')[0].replace(/\.$/, '');
  return new BrokenInstall(`The ${name} package does not load: ${firstLine}. ${remedy}`);
}
