import manifest from '../../../package.json' with { type: 'json' };
import { MIGRATIONS } from '../../store/migrations.ts';

/** A host's answer to a ping. A command talks only to a host that gives its own. */
export const HOST_VERSION = `${manifest.version} format ${MIGRATIONS.length}`;
