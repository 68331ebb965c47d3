// Starts an agent and greets it. Each way of failing names its cure.
import { execFile } from 'node:child_process';
import type { InitializeResponse } from '@agentclientprotocol/sdk';
import { findProgram, spawnable } from '../../../native/os/programs.ts';
import { Refusal } from '../../api/language.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { finishesWithin } from '../../base/timing.ts';
import { didNotStart, notInstalled, tooOld } from '../kit/run/refusals.ts';
import type { Places } from '../places.ts';
import { RunExit } from '../runner.ts';
import { Connection, type Listener } from './connection.ts';
import type { AcpProfile, SideServer } from './profile.ts';

const PROTOCOL_VERSION = 1;
/** OpenCode waits a minute for a lock that a killed one has left. */
const GREETING_MS = 80_000;
const VERSION_MS = 10_000;

export function notUnderstood({ agent, programs, args }: AcpProfile): Refusal {
  return new Refusal(
    '{{agent}} gave no answer that could be understood. Check that “{{command}}” starts in a terminal, or reinstall it, then retry.',
    { agent: AGENT_NAMES[agent], command: [programs[0], ...args].join(' ') },
  );
}

/** One process of an agent, from its start. */
export class Launch {
  readonly connection: Connection;
  private readonly program: string;

  constructor(
    private readonly profile: AcpProfile,
    private readonly where: { cwd: string; places: Places; server: SideServer | undefined },
    listener: Listener,
  ) {
    const { cwd, places, server } = where;
    const name = AGENT_NAMES[profile.agent];
    const program = profile.programs.map((one) => findProgram(one, places.env)).find(Boolean);
    if (!program) throw notInstalled(name, profile.programs[0]);
    profile.checkFolder?.(cwd, places);
    this.program = program;
    const args = [...profile.args, ...(server?.args ?? [])];
    const env = { ...places.env, ...profile.env, ...server?.env };
    this.connection = new Connection({ name, program, args, cwd, env }, listener);
  }

  /** Resolves to what the agent says that it can do. */
  async greet(): Promise<NonNullable<InitializeResponse['agentCapabilities']>> {
    const { profile, connection } = this;
    const outdated = tooOld(AGENT_NAMES[profile.agent], profile.version);
    const greeting = connection.request<InitializeResponse>('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    let failure: unknown;
    greeting.catch((error: unknown) => (failure = error));
    if (!(await finishesWithin(GREETING_MS, greeting))) {
      if (await this.isOlder()) throw outdated;
      throw failure instanceof RunExit ? didNotStart(failure, profile.programs[0]) : notUnderstood(profile);
    }
    const { protocolVersion, agentCapabilities } = await greeting;
    if (protocolVersion !== PROTOCOL_VERSION) throw notUnderstood(profile);
    if (!agentCapabilities?.loadSession || (await this.where.server?.isLocked()) === false) throw outdated;
    return agentCapabilities;
  }

  private isOlder(): Promise<boolean> {
    const options = { env: this.where.places.env, cwd: this.where.places.home, timeout: VERSION_MS };
    return new Promise((resolve) => {
      execFile(...spawnable(this.program, ['--version'], options.env), options, (_error, stdout) => {
        const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? this.profile.version;
        resolve(version.localeCompare(this.profile.version, 'en', { numeric: true }) < 0);
      }).stdin?.end();
    });
  }
}
