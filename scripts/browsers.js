// Installs the browsers that `npm run test:full` drives, as far as this machine allows.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { installFromCondaForge, installSystemPackages } from './setup.js';

const PREFIX = resolve('node_modules/.cache/firefox-68');

export const FIREFOX_68 = process.env.FIREFOX_68 ?? `${PREFIX}/bin/FirefoxApp/firefox`;

/** Chromium comes with the renderers. A suite whose browser is missing says how to get it. */
export function installFirefox68() {
  if (!existsSync(FIREFOX_68) && !installFromCondaForge('firefox=68.12.0esr', PREFIX)) return;
  installSystemPackages(['libdbus-glib-1-2', 'libgtk-3-0', 'libxt6', 'libx11-xcb1']);
}
