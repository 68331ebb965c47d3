// Apart from the schema, so that opening the store does not load Zod.
import { BUNDLED_AGENT } from '../model/agents.ts';
import type { Settings } from './settings.ts';
import { DEFAULT_BINDINGS } from './shortcuts.ts';

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  language: 'system',
  textSize: 'normal',
  editor: '',
  dock: { edge: 'right', along: 0.4, displayId: null },
  groupByProject: true,
  foldedGroups: [],
  cardSize: { width: 446, height: 580 },
  openCards: {},
  recentFolders: [],
  newPickle: { agent: BUNDLED_AGENT, model: '' },
  notifyByDefault: true,
  quietHours: { on: false, from: '22:00', to: '08:00' },
  unwatchedAgents: [],
  lingerMinutes: 10,
  fallbackOrder: [],
  shortcuts: DEFAULT_BINDINGS,
  routedInput: 'followUp',
  pinned: null,
  nextTarget: null,
  speech: { engine: 'device', url: '', model: 'whisper-1', language: '' },
  speakReplies: false,
  damagedStore: null,
  redactPatterns: [],
};

/** An earlier release stored fewer settings, and fewer shortcuts. */
export function completed(stored: Partial<Settings>): Settings {
  return { ...DEFAULT_SETTINGS, ...stored, shortcuts: { ...DEFAULT_BINDINGS, ...stored.shortcuts } };
}
