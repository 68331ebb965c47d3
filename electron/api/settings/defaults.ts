// Apart from the schema, so that opening the store does not load Zod.
import type { Settings } from './settings.ts';
import { DEFAULT_BINDINGS } from './shortcuts.ts';

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  language: 'system',
  dock: { edge: 'right', along: 0.4, displayId: null },
  cardSize: { width: 446, height: 580 },
  openCards: {},
  recentFolders: [],
  notifyByDefault: true,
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
