import { type Command, Option } from 'commander';
import { type Message, MOST_CHARACTERS } from '../../core/mail.ts';
import type { Mailbox } from '../../flows/mail/mailbox.ts';
import { formatJson } from '../../report/json.ts';
import * as report from '../../report/mail.ts';
import { folderOf, formatOption, positiveInteger, print, repeated } from '../options.ts';

type Flows = typeof import('../../flows/mail/index.ts');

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
  work: (flows: Flows, mailbox: Mailbox, ...words: string[]) => Promise<Answer>,
): void {
  command.addOption(formatOption()).action(async () => {
    const flows = await import('../../flows/mail/index.ts');
    const { json, text, code } = await flows.withMailbox({ cwd: folderOf(command) }, (mailbox) =>
      work(flows, mailbox, ...command.args),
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
      'Messages between agents that were started with READBACK_SEAT=name. A message is void once its recipient or ' +
        'its subject has changed, and it never carries authority. Exit codes: 1 void, 2 wrong usage, 3 no answer yet.',
    )
    .addHelpText('after', '\nExample:\n  readback mail send --to watcher "Reset the lead."');
  const withId = (name: string, description: string): Command =>
    mail.command(name).description(description).argument('<id>', 'the message, such as m12');

  const send = mail
    .command('send')
    .description("send a message to a seat's present occupant")
    .argument('<text>', `the message, of up to ${MOST_CHARACTERS} characters`)
    .requiredOption('--to <seat>', 'the recipient')
    .option(
      '--about <subject>',
      'a path, a branch or seat:NAME whose change makes the message void; can be repeated',
      repeated,
    )
    .showHelpAfterError('The text needs quotes, as in: readback mail send --to watcher "Reset the lead."');
  answers(send, async (flows, mailbox, text) => {
    const { to, about = [] } = send.opts<{ to: string; about?: string[] }>();
    const sent = await flows.send(mailbox, { to, about, text, cwd: folderOf(send) });
    return { json: report.messageJson(sent.message), text: report.formatSent(sent) };
  });

  answers(mail.command('read').description('list your unanswered messages'), async (flows, mailbox) => {
    const messages = await flows.read(mailbox);
    return { json: { messages: messages.map(report.measuredJson) }, text: report.formatInbox(messages) };
  });

  answers(withId('check', 'measure a message again, just before you act on it'), async (flows, mailbox, id) => {
    const outcome = await flows.check(mailbox, id);
    return { json: report.measuredJson(outcome), text: report.formatCheck(outcome), code: codeOf(outcome) };
  });

  const ack = withId('ack', 'acknowledge a message')
    .argument('[answer]', 'a short answer for the sender')
    .showHelpAfterError('An answer needs quotes, as in: readback mail ack m12 "It is reset."');
  answers(ack, async (flows, mailbox, id, answer) => {
    const outcome = await flows.acknowledge(mailbox, id, answer);
    return { json: report.measuredJson(outcome), text: report.formatAcknowledged(outcome), code: codeOf(outcome) };
  });

  answers(withId('show', 'show how far a message has come'), async (flows, mailbox, id) => {
    const message = await flows.show(mailbox, id);
    const code = message.state === 'void' ? VOID : 0;
    return { json: report.messageJson(message), text: report.formatMessage(message), code };
  });

  const wait = withId('wait', 'wait until a message is acknowledged or delivered')
    .addOption(
      new Option('--until <state>', 'what to wait for').choices(['delivered', 'acknowledged']).default('acknowledged'),
    )
    .option('--timeout <seconds>', 'how long to wait', positiveInteger, 60);
  answers(wait, async (flows, mailbox, id) => {
    const { until, timeout } = wait.opts<{ until: 'delivered' | 'acknowledged'; timeout: number }>();
    const end = await flows.wait(mailbox, id, until, timeout);
    return { json: report.messageJson(end.message), text: report.formatMessage(end.message), code: codeOf(end) };
  });

  answers(mail.command('status').description('list the seats and the open messages'), async (flows, mailbox) => {
    const status = await flows.status(mailbox);
    return { json: report.statusJson(status), text: report.formatStatus(status) };
  });
}
