import { expect, test } from 'vitest';
import { project } from './seat.ts';

test.each(['send watcher reset the lead', 'send --to watcher reset the lead', 'ack m1 it is reset'])(
  '`mail %s` says that the words need quotes',
  async (words) => {
    const { code, stderr } = await project().run(['mail', ...words.split(' ')]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/needs quotes, as in: readback mail .* ".+"/)]);
  },
);
