import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Transcript } from '../../api/model/session.ts';
import { fileSource } from '../kit/files/discovery.ts';
import { asTime } from '../../base/json.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, SessionSource } from '../agent.ts';
import { hooks } from './hooks.ts';
import { keepingRows } from '../kit/same-rows.ts';
import { refuseIfTooLarge } from '../kit/files/whole-file.ts';
import { timelineOf } from './read/chat.ts';
import { historyFiles, workingFolder } from './read/locations.ts';
import { runsIn } from './read/runs.ts';
import { passagesOf } from './read/speakers.ts';

function sourcesIn(file: string): SessionSource[] {
  const whole = fileSource('aider', file);
  if (!whole) return [];
  try {
    return runsIn(file).map(({ id, started, start, end }, index, runs) => {
      const key = `${file}#${id}`;
      if (index === runs.length - 1) return { ...whole, key };
      // An earlier run is over, and its start is the only time that it has.
      const modifiedAt = Math.min(asTime(started.replace(' ', 'T')) ?? 0, whole.modifiedAt);
      return { ...whole, key, stamp: `${start}-${end}`, modifiedAt };
    });
  } catch {
    // Reading this one will name the cause.
    return [{ ...whole }];
  }
}

async function readRun({ file, key }: SessionSource): Promise<Transcript | null> {
  const nativeId = key.slice(file.length + 1);
  const run = runsIn(file).find(({ id }) => id === nativeId);
  if (!run) return null;
  refuseIfTooLarge(file, run.end - run.start);
  const passages = passagesOf(await text(createReadStream(file, { start: run.start, end: run.end - 1 })));
  const cwd = workingFolder(file);
  const transcript = timelineOf(passages, cwd).transcript({ nativeId, parentId: null, cwd, title: null });
  return transcript.rows.length ? transcript : null;
}

export const aider: Agent = {
  ...labelOf('aider'),
  programs: ['aider'],
  launch: [{ program: 'aider', args: ({ file }) => ['--read', file] }],
  hooks,
  // The files themselves: their folders are whole projects, far too much to watch.
  roots: historyFiles,
  discover: (places) => historyFiles(places).flatMap(sourcesIn),
  open: (source) => keepingRows(() => readRun(source)),
  resume: ({ file }) => ['aider', '--restore-chat-history', '--chat-history-file', file],
};
