import { expect, test } from 'vitest';
import { inRepository } from '../../changes/repository.ts';
import type { Subject } from './subject.ts';

export function changesContract({ agent }: Subject) {
  test('its changes are listed by turn, shell edits included, and the person’s are not', async () => {
    const { pickle, listed, at, write } = await inRepository({ 'tax.js': 'old\nend\n' }, { agent });
    await pickle.say(`one\nREAD ${at('tax.js')}\nEDIT ${at('tax.js')} old new`);
    write('mine.js', 'mine\n');
    await pickle.say('two\nRUN echo cart > cart.js');
    expect(await listed()).toEqual(['added cart.js +cart', 'modified tax.js -old +new']);
    expect(await listed(pickle, 2)).toEqual(['added cart.js +cart']);
  });
}
