import { BrowserWindow, session } from 'electron';
import { appFile } from '../../../native/app-files.ts';
import { Refusal } from '../../api/language.ts';
import { mayUseMicrophone, microphoneAdvice } from './permissions.ts';

/** Even a quiet room is not digital silence, which is what a muted or forbidden device gives. */
const LISTEN = `(async () => {
  const audio = { echoCancellation: false, noiseSuppression: false };
  const [track] = (await navigator.mediaDevices.getUserMedia({ audio })).getTracks();
  setTimeout(() => track.stop(), 4000);
  for await (const frame of new MediaStreamTrackProcessor({ track }).readable) {
    const samples = new Float32Array(frame.numberOfFrames);
    frame.copyTo(samples, { planeIndex: 0, format: 'f32-planar' });
    frame.close();
    if (samples.some((sample) => sample !== 0)) return 'sound';
  }
  return 'silence';
})().catch((error) => error.name)`;

/** Listens in a hidden window until there is any sound. Nothing is kept. */
export async function checkMicrophone(): Promise<void> {
  const forbidden = microphoneAdvice();
  if (!(await mayUseMicrophone())) throw new Refusal(forbidden.text, forbidden.values);
  const own = session.fromPartition('microphone-check');
  own.setPermissionRequestHandler((_contents, permission, decide) => decide(permission === 'media'));
  const window = new BrowserWindow({ show: false, webPreferences: { session: own } });
  try {
    // Any file of ours makes a page that may ask for a device.
    await window.loadFile(appFile('assets', 'icons', 'tray.png'));
    const heard = (await window.webContents.executeJavaScript(LISTEN)) as string;
    if (heard === 'NotAllowedError') throw new Refusal(forbidden.text, forbidden.values);
    if (heard === 'silence')
      throw new Refusal(
        'The microphone gives only silence. Unmute it, or choose another input in the sound settings.',
      );
    if (heard !== 'sound')
      throw new Refusal(
        'No microphone could be opened. Connect one, or check that another app is not holding it.',
      );
  } finally {
    window.destroy();
  }
}
