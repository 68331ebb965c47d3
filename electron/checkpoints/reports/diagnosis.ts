// What `pickle doctor` finds. It must have an answer when the store does not.
import type { Places } from '../../agents/agent.ts';
import type { AgentLink } from '../../api/model/checkpoints.ts';
import { causeOf, type Phrase, phrase, Refusal } from '../../api/language.ts';
import { compilePatterns } from '../../handoff/redaction/redact.ts';
import { type Database, storeFile } from '../../store/database.ts';
import { backlogFiles } from '../hooks/backlog.ts';
import { catchUpOnHooks } from '../hooks/catch-up.ts';
import { openHookStore } from '../hooks/hook-store.ts';
import { type HookProblem, recentProblems } from '../hooks/problems.ts';
import { agentLinks, launcherProblem } from '../install/inspect.ts';
import { isPaused } from '../pause.ts';
import { redactPatternsOf } from '../workspace-redactor.ts';

const RECENT_MS = 7 * 24 * 3_600_000;

export interface Diagnosis {
  /** False when something is broken now. Hook calls that failed earlier do not count. */
  ok: boolean;
  store: string;
  paused: boolean;
  problems: Phrase[];
  /** Those that are installed or have fired. */
  links: AgentLink[];
  hookFailures: HookProblem[];
  /** Events that are waiting for the store. */
  backlog: number;
}

function isOfInterest({ agent, state, fired }: AgentLink, _index: number, all: AgentLink[]): boolean {
  return state !== 'absent' || (fired.length > 0 && all.filter((link) => link.agent === agent).length === 1);
}

async function checkStore(db: Database, dataFolder: string): Promise<void> {
  const verdict = db.pragma('quick_check(1)', { simple: true }) as string;
  if (verdict !== 'ok') throw new Error(verdict);
  await compilePatterns(redactPatternsOf(db));
  db.exec('BEGIN IMMEDIATE; ROLLBACK');
  await catchUpOnHooks(db, dataFolder);
}

export async function diagnose(dataFolder: string, places: Places): Promise<Diagnosis> {
  const store = storeFile(dataFolder);
  const problems: Phrase[] = [];
  let links: AgentLink[] = [];
  let paused = false;
  let db: Database | undefined;
  try {
    db = await openHookStore(dataFolder);
    paused = isPaused(db);
    links = agentLinks({ db, dataFolder, places }).filter(isOfInterest);
    await checkStore(db, dataFolder);
  } catch (error) {
    problems.push(
      error instanceof Refusal
        ? error.phrase
        : phrase('{{file}} cannot be used ({{cause}}).', { file: store, cause: causeOf(error) }),
    );
  } finally {
    db?.close();
  }
  const launcher =
    links.some(({ state }) => state !== 'absent') && (await launcherProblem(dataFolder, places.home));
  if (launcher) problems.push(launcher);
  return {
    ok: problems.length === 0 && links.every((link) => link.problems.length === 0),
    store,
    paused,
    problems,
    links,
    hookFailures: recentProblems(dataFolder, new Date(Date.now() - RECENT_MS)),
    backlog: backlogFiles(dataFolder).length,
  };
}
