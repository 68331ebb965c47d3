import { Search } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import { t } from '../../../../electron/api/language.ts';
import { letterOf } from '../../../../electron/api/model/keys.ts';
import { AGENT_IDS, STATUSES } from '../../../../electron/api/model/session.ts';
import { homeRelative, statusLabel } from '../../../../electron/api/wording/words.ts';
import { AGENT_NAMES } from '../../../../electron/api/model/agents.ts';
import { amend } from '../../../explore/address.ts';
import { inBrowser } from '../../../host/bridge.ts';
import { useHost } from '../../../host/host-store.ts';
import { holdsCommand, isComposing } from '../../../host/keys.ts';
import { Select } from '../../../ui/controls.tsx';
import { useWindowEvent } from '../../../ui/use-window-event.ts';
import { changeFilter, SEARCH_ID, useFilter } from './view-store.ts';

interface PickerProps<Value extends string> {
  label: string;
  everything: string;
  value: Value | undefined;
  options: readonly Value[];
  nameOf: (option: Value) => string;
  onChange: (value: Value | undefined) => void;
}

function Picker<Value extends string>(props: PickerProps<Value>): ReactNode {
  const { label, everything, options, nameOf, ...choice } = props;
  const named = options.map((option) => [option, nameOf(option)] as const);
  return <Select aria-label={label} options={[[undefined, everything], ...named]} {...choice} />;
}

/** Only the process that drives a session knows that it is compacting; files do not say. */
const LISTED_STATUSES = STATUSES.filter((status) => status !== 'compacting');

export function Filters({ projects, onLeave }: { projects: string[]; onLeave: () => void }): ReactNode {
  const { query, agent, project, status } = useFilter();
  const home = useHost((host) => host.shared.home);
  const field = useRef<HTMLInputElement>(null);
  useWindowEvent('keydown', (event) => {
    // A browser has its own use for ⌘F.
    const finds = !inBrowser && letterOf(event) === 'f' && holdsCommand(event);
    if (!finds && (event.key !== '/' || event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    // The field may be behind the session.
    flushSync(() => amend({ pane: 'list' }));
    field.current?.focus();
    field.current?.select();
  });
  return (
    <div className="session-filters" role="search">
      <label className="field session-search">
        <Search size={14} aria-hidden />
        <input
          ref={field}
          id={SEARCH_ID}
          type="search"
          aria-label={t('Search sessions')}
          placeholder={t('Search by any words you remember, or “a phrase”')}
          spellCheck={false}
          value={query}
          onChange={({ target }) => changeFilter({ query: target.value })}
          onKeyDown={(event) => {
            if (isComposing(event) || !['ArrowDown', 'Enter'].includes(event.key)) return;
            event.preventDefault();
            onLeave();
          }}
        />
      </label>
      <Picker
        label={t('Agent')}
        everything={t('All agents')}
        value={agent}
        options={AGENT_IDS}
        nameOf={(id) => AGENT_NAMES[id]}
        onChange={(value) => changeFilter({ agent: value })}
      />
      <Picker
        label={t('Project')}
        everything={t('All projects')}
        value={project}
        options={project && !projects.includes(project) ? [project, ...projects] : projects}
        nameOf={(folder) => homeRelative(folder, home)}
        onChange={(value) => changeFilter({ project: value })}
      />
      <Picker
        label={t('Status')}
        everything={t('Any status')}
        value={status}
        options={LISTED_STATUSES}
        nameOf={statusLabel}
        onChange={(value) => changeFilter({ status: value })}
      />
    </div>
  );
}
