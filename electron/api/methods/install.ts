// How the app is reached from outside itself: the `pickle` command, and starting at login.
import * as z from 'zod';
import { returning } from './table.ts';

export interface Installation {
  command: {
    file: string;
    folder: string;
    /** `foreign`: another program's file has the name. */
    state: 'absent' | 'installed' | 'foreign';
    isOnPath: boolean;
  };
  /** `needsApproval` and `needsPackage` happen only on macOS. */
  login: 'on' | 'off' | 'needsApproval' | 'needsPackage';
}

const report = returning<Installation>();

export const installMethods = {
  installation: report(z.object({})),
  installCommand: report(z.object({ installed: z.boolean() })),
  startAtLogin: report(z.object({ enabled: z.boolean() })),
};
export type InstallMethods = typeof installMethods;
