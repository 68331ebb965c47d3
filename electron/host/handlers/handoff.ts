import { commandLine } from '../../../native/os/shell-words.ts';
import { openInTerminal } from '../../../native/os/terminal.ts';
import type { HandoffMethods } from '../../api/methods/handoff.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { briefFile, prepareLaunch, saveText } from '../../handoff/launch/delivery.ts';
import { POINTER_MS, tidyPointers } from '../../handoff/launch/pointers.ts';
import { listTargets } from '../../handoff/launch/targets.ts';
import { CurationTable } from '../../store/curation.ts';
import { BriefBuilder } from '../handoff/builder.ts';
import { sessionIdNamed } from '../handoff/source.ts';
import type { Library } from '../library.ts';
import { curationHandlers } from './curation.ts';

export function handoffHandlers(library: Library): Handlers<HandoffMethods, unknown> {
  const { dataFolder, places, store } = library;
  const builder = new BriefBuilder(library);
  const curation = new CurationTable(store.db);

  return {
    ...curationHandlers(library),
    handoffBrief: (request) => builder.build(request),
    handoffTargets: () => listTargets(places),
    actionMarks: async ({ id }) => curation.marks(await sessionIdNamed(library, id)),

    async saveHandoff(request) {
      const brief = await builder.build(request);
      const file = briefFile(dataFolder, brief, request.target);
      saveText(file, brief.text);
      return { file };
    },

    async launchHandoff(request) {
      const brief = await builder.build(request);
      const file = briefFile(dataFolder, brief, request.target);
      saveText(file, brief.text);
      const { argv, cwd, pointer } = prepareLaunch(brief, file, request.target, library);
      if (pointer) setTimeout(() => tidyPointers(dataFolder), POINTER_MS + 1_000).unref();
      await openInTerminal(commandLine(argv, cwd), places.env);
      return { file, pointer };
    },
  };
}
