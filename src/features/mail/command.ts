import { type Command, Option } from 'commander';
import { folderOf, formatOption, positiveInteger, print, repeated } from '../../presentation/command-line/options.ts';
import { formatJson } from '../../presentation/json.ts';
import { type Message, MOST_CHARACTERS } from './message.ts';
import type { MailStore } from './store.ts';
import * as report from './text.ts';

type Flows = typeof import('./mail.ts');

interface Answer {
  json: object;
  text: string;
  code?: number;
}

const VOID = 1;
const NO_ANSWER_YET = 3;

function codeOf({ message, isDone }: { message: Message; isDone: boolean }): number {
  return isDone ? 0 : message.at.void ? VOID : NO_ANSWER_YET;
}

function answers(
  command: Command,
  work: (flows: Flows, store: MailStore, ...words: string[]) => Promise<Answer>,
): void {
  command.addOption(formatOption()).action(async () => {
    const flows = await import('./mail.ts');
    const { json, text, code } = await flows.withMailStore({ cwd: folderOf(command) }, (store) =>
      work(flows, store, ...command.args),
    );
    print(command.opts().format === 'json' ? formatJson({ version: 1, ...json }) : text);
    process.exitCode = code;
  });
}

export function addMail(program: Command): void {
  const mail = program
    .command('mail')
    .summary('send and read messages between agents')
    .description(
      'Messages between agents that were started with READBACK_SEAT=name. A message is void once its sender, its recipient or ' +
        'its subject has changed, and it never carries authority. Exit codes: 1 void, 2 wrong usage, 3 no answer yet.',
    )
    .addHelpText('after', '\nExample:\n  readback mail send --to watcher "Reset the lead."');
  const withId = (name: string, description: string): Command =>
    mail.command(name).description(description).argument('<id>', 'the message, such as m12');

  const send = mail
    .command('send')
    .description("send a message to a mailbox's current holder")
    .argument('<text>', `the message, of up to ${MOST_CHARACTERS} characters`)
    .requiredOption('--to <mailbox>', 'the recipient')
    .option(
      '--about <subject>',
      'a path, a branch or seat:NAME whose change makes the message void; can be repeated',
      repeated,
    )
    .option('--lasting', 'keep it valid when your own conversation has ended or been cleared')
    .showHelpAfterError('The text needs quotes, as in: readback mail send --to watcher "Reset the lead."');
  answers(send, async (flows, store, text) => {
    const { to, about = [], lasting } = send.opts<{ to: string; about?: string[]; lasting?: boolean }>();
    const sent = await flows.send(store, { to, about, lasting, text, cwd: folderOf(send) });
    return { json: { ...report.messageJson(sent.message), wakes: sent.wakes }, text: report.formatSent(sent) };
  });

  answers(mail.command('read').description('list your unanswered messages'), async (flows, store) => {
    const messages = await flows.read(store);
    return { json: { messages: messages.map(report.measuredJson) }, text: report.formatInbox(messages) };
  });

  answers(withId('check', 'measure a message again, just before you act on it'), async (flows, store, id) => {
    const outcome = await flows.check(store, id);
    return { json: report.measuredJson(outcome), text: report.formatCheck(outcome), code: codeOf(outcome) };
  });

  const ack = withId('ack', 'acknowledge a message')
    .argument('[answer]', 'a short answer for the sender')
    .showHelpAfterError('An answer needs quotes, as in: readback mail ack m12 "It is reset."');
  answers(ack, async (flows, store, id, answer) => {
    const outcome = await flows.acknowledge(store, id, answer);
    return { json: report.measuredJson(outcome), text: report.formatAcknowledged(outcome), code: codeOf(outcome) };
  });

  answers(withId('show', 'show how far a message has come'), async (flows, store, id) => {
    const message = await flows.show(store, id);
    const code = message.state === 'void' ? VOID : 0;
    return { json: report.messageJson(message), text: report.formatMessage(message), code };
  });

  const wait = withId('wait', 'wait until a message is acknowledged or delivered')
    .addOption(
      new Option('--until <state>', 'what to wait for').choices(['delivered', 'acknowledged']).default('acknowledged'),
    )
    .option('--timeout <seconds>', 'how long to wait', positiveInteger, 60);
  answers(wait, async (flows, store, id) => {
    const { until, timeout } = wait.opts<{ until: 'delivered' | 'acknowledged'; timeout: number }>();
    const end = await flows.wait(store, id, until, timeout);
    return { json: report.messageJson(end.message), text: report.formatMessage(end.message), code: codeOf(end) };
  });

  answers(mail.command('status').description('list the mailboxes and the open messages'), async (flows, store) => {
    const status = await flows.status(store);
    return { json: report.statusJson(status), text: report.formatStatus(status) };
  });
}
