import type { Schema } from '../schema-parts.ts';
import { anyChange, never, when, without } from './compare.ts';
import { flag, key, mapping, optional, type Parts, required, switchable, time } from './key.ts';

const COMMANDS = 'a list of commands';
const PUBLIC_KEY = /^(ssh|ecdsa|sk)-[\w@.-]+\s+AAAA[\w+/]+=*( .*)?$/;

const firstWords = (is: Parts): Schema<string> => is.text('the first words of a command, such as ./deploy.sh *');

export const pattern = mapping({
  command: required({
    says: 'The first words of a command. `*` stands for any text.',
    schema: firstWords,
    loosened: anyChange,
  }),
  says: optional({
    says: 'What it does, in a few words that complete "It ...", for the person who is asked.',
    schema: (is) => is.text('a few words'),
    loosened: never('the person is shown the command too'),
  }),
  about: key({
    says: 'What it acts on: a path, a branch or `seat:NAME`. An approval lapses when one of them changes.',
    default: [],
    schema: (is) => is.paths,
    loosened: (before, after) => without(before, after),
  }),
});

export const commands = mapping({
  ask: key({
    says: '[Commands of your own](guard-outside.md) that need approval.',
    default: [],
    schema(is) {
      const given = is.either(
        firstWords(is),
        pattern.schema(is),
        'a command, or a mapping with command, says and about',
      );
      const whole = is.convert(given, (one) => (typeof one === 'string' ? { ...pattern.default, command: one } : one));
      return is.list(whole, COMMANDS);
    },
    loosened: (before, after) =>
      before
        .filter((was) => after.every((now) => pattern.loosened(was, now).length > 0))
        .map(({ command }) => `${command} is no longer guarded as it was`),
  }),
  allow: key({
    says: 'Commands that need no approval, written as in `ask`.',
    default: [],
    schema: (is) => is.list(firstWords(is), COMMANDS),
    loosened: (before, after) => without(after, before).map((command) => `${command} needs no approval`),
  }),
});

export const guard = switchable(
  'Which commands of an agent wait for a person. `false` switches the [guard](guard.md) off.',
  'false, or a mapping with ask and allow',
  'the guard is switched off',
  commands,
);

export const approvals = mapping(
  {
    chat: flag('Whether a code can be [read back](approvals.md#by-chat) to the agent.', true, {
      is: true,
      words: 'approval by chat is on',
    }),
    expiresSeconds: time({
      name: 'expires',
      says: 'How long the approval of an action lasts.',
      default: 600,
      loosened: (before, after) => when(after > before, 'approvals last longer'),
    }),
    signers: key({
      says: 'Names, each with the SSH public key whose [signed approvals](approvals.md#signed-for-teams-and-ci) count.',
      default: {},
      schema: (is) =>
        is.byName(
          is.matching(PUBLIC_KEY, 'an SSH public key on one line, as in the file id_ed25519.pub'),
          'a mapping of names to SSH public keys',
        ),
      loosened: (before, after) =>
        Object.keys(after).flatMap((name) => when(before[name] !== after[name], `a new key can sign as ${name}`)),
    }),
  },
  'a mapping with chat, expires and signers',
);
