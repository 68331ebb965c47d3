import { type FSWatcher, watch } from 'chokidar';

/** chokidar drops a change that comes within 50 ms of the one before, so each is followed by a second look. */
const SECOND_LOOK_MS = 70;

/** Says when a driven Pickle's file may have changed. It need not be in a folder that the catalog watches. */
export class FileWatch {
  private watched: { file: string; watcher: FSWatcher } | undefined;
  private secondLook: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Null stops it. */
  async point(file: string | null): Promise<void> {
    const before = this.watched;
    if (file === (before?.file ?? null)) return;
    clearTimeout(this.secondLook);
    this.watched = file === null ? undefined : { file, watcher: this.start(file) };
    await before?.watcher.close();
  }

  private start(file: string): FSWatcher {
    const changed = (): void => {
      this.onChange();
      clearTimeout(this.secondLook);
      this.secondLook = setTimeout(this.onChange, SECOND_LOOK_MS);
    };
    return watch(file, { ignoreInitial: true })
      .on('all', changed)
      .on('ready', this.onChange)
      .on('error', console.error);
  }
}
