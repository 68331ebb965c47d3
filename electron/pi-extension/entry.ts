// What Pi loads. The extension itself starts from cached code.
import type * as Pi from '@earendil-works/pi-coding-agent';
import { runBundle } from '../../native/run-bundle.ts';

// From the bundle that is running. Importing the package by name would load a second Pi, which takes a second.
const running = new URL('index.js', import.meta.resolve('@earendil-works/pi-coding-agent/rpc-entry'));
const library = (await import(running.href)) as typeof Pi;

const { exports, keepCode } = runBundle('pi-extension.cjs', 'pi-extension');
process.once('exit', keepCode);

export default function pickleHud(pi: Pi.ExtensionAPI): void {
  (exports as typeof import('./extension.ts')).extend(pi, library);
}
