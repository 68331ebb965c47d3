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
import { firstAlone } from './first-start.ts';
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

/** With what the agent says that it can do. */
type Started = { connection: Connection } & InitializeResponse['agentCapabilities'];

/** One process of an agent, from its start. */
export class Launch {
  /** Undefined until the process has started. */
  connection: Connection | undefined;
  private readonly program: string;
  private closed = false;

  constructor(
    private readonly profile: AcpProfile,
    private readonly where: {
      cwd: string;
      places: Places;
      server: SideServer | undefined;
      trusted?: boolean | null;
    },
    private readonly listener: Listener,
  ) {
    const { cwd, places, trusted } = where;
    const program = profile.programs.map((one) => findProgram(one, places.env)).find(Boolean);
    if (!program) throw notInstalled(AGENT_NAMES[profile.agent], profile.programs[0]);
    if (!trusted) profile.checkFolder?.(cwd, places);
    this.program = program;
  }

  start(): Promise<Started> {
    const start = (): Promise<Started> => this.greet(this.connect());
    return this.profile.migratesAtStart ? firstAlone(this.program, this.where.places.home, start) : start();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.connection?.child.close();
  }

  private connect(): Connection {
    const { profile, program } = this;
    const { cwd, places, server } = this.where;
    const name = AGENT_NAMES[profile.agent];
    if (this.closed) throw new RunExit('{{agent}} did not start in time.', { agent: name });
    const args = [...profile.args, ...(server?.args ?? [])];
    const env = { ...places.env, ...profile.env, ...server?.env };
    return (this.connection = new Connection({ name, program, args, cwd, env }, this.listener));
  }

  private async greet(connection: Connection): Promise<Started> {
    const { profile } = this;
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
    return { ...agentCapabilities, connection };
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
