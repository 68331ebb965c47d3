// Copilot withholds its response to a prompt while a command runs in the background, though the model has finished.
import type { PromptResponse } from '@agentclientprotocol/sdk';

/** A turn has to look finished twice, this far apart. */
const CHECK_MS = 400;

export type Response = Promise<Partial<PromptResponse>>;

export class HeldResponse {
  /** Of the last turn, which has ended without it. The command's end wakes the model under the same prompt. */
  current: Response | undefined;

  /** The response, or an empty one once the turn is finished without it. */
  async orFinished(response: Response, isFinished: () => boolean): Response {
    this.current = undefined;
    const finished = Promise.withResolvers<null>();
    let looks = 0;
    const timer = setInterval(() => {
      looks = isFinished() ? looks + 1 : 0;
      if (looks > 1) finished.resolve(null);
    }, CHECK_MS);
    const given = await Promise.race([response, finished.promise]).finally(() => clearInterval(timer));
    if (given) return given;
    this.current = response;
    const release = (): void => {
      if (this.current === response) this.current = undefined;
    };
    response.then(release, release);
    return {};
  }
}
