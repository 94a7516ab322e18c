import { ago } from '../../../core/words.ts';
import { deliveryLines } from '../../../presentation/text/alerts.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import type { AgentHealth } from './agents.ts';
import type { AlertHealth } from './alerts.ts';
import type { Diagnosis } from './doctor.ts';
import type { Guarantee } from './guarantees.ts';
import type { SeatHealth } from './seats.ts';

const STATUS_STYLE = { enforced: 'green', advisory: 'yellow', off: 'dim', broken: 'red', unknown: 'magenta' } as const;

function summaryOf({ found, hooks, trust, switchedOff, command, lastFired }: AgentHealth): string {
  if (hooks === 'absent') return found ? 'no hooks' : 'not found';
  if (hooks === 'unknown') return 'hooks unknown';
  return [
    `hooks ${hooks}`,
    switchedOff && 'switched off',
    trust !== 'not-needed' && (trust === 'unknown' ? 'trust unknown' : trust),
    command === 'unknown' ? 'command not tried' : `command ${command}`,
    lastFired ? `last fired ${ago(lastFired.time)}` : 'never fired',
  ]
    .filter(Boolean)
    .join(', ');
}

function agentLines(agent: AgentHealth, paint: Paint): string[] {
  return [
    `${paint('bold', agent.title)}: ${summaryOf(agent)}`,
    ...agent.files.map((file) => `  ${paint('dim', plain(file))}`),
    ...agent.remarks.flatMap(({ level, what, next }) => [
      `  ${paint(level === 'problem' ? 'red' : 'cyan', level.padEnd(7))}  ${plain(what)}`,
      `           ${plain(next)}`,
    ]),
  ];
}

function guaranteeLines({ id, status, why, next }: Guarantee, paint: Paint): string[] {
  const head = `  ${id.padEnd(9)}  ${paint(STATUS_STYLE[status], status.padEnd(8))}  ${plain(why)}`;
  return next ? [head, `${' '.repeat(23)}${plain(next)}`] : [head];
}

function seatLines({ name, family, description, roles, obstacle }: SeatHealth, paint: Paint): string[] {
  const status = obstacle ? paint('yellow', 'unusable') : paint('green', 'ready   ');
  const facts = [description, `family ${family}`, ...(roles.length > 0 ? [`as ${roles.join(', ')}`] : [])];
  const head = `  ${plain(name).padEnd(11)}  ${status}  ${plain(facts.join('; '))}`;
  return obstacle ? [head, `${' '.repeat(25)}${plain(`${obstacle.what} ${obstacle.next}`)}`] : [head];
}

function alertLines({ targets, undelivered }: AlertHealth, paint: Paint): string[] {
  if (targets.length + undelivered.length === 0) return [];
  return [
    `${paint('bold', 'Alerts')}: nothing was sent, so tokens are untried`,
    ...targets.map(({ name, kind, obstacle }) => {
      const status = obstacle ? paint('yellow', 'unusable') : paint('green', 'ready   ');
      return `  ${plain(name).padEnd(11)}  ${status}  ${kind}${obstacle ? `; ${plain(obstacle)}` : ''}`;
    }),
    ...deliveryLines(undelivered).map((line) => `  ${paint('red', 'problem')}  ${line}`),
    '',
  ];
}

export function formatDiagnosis({ agents, seats, alerts, guarantees }: Diagnosis, paint: Paint): string {
  return [
    ...agents.flatMap((agent) => agentLines(agent, paint)),
    '',
    `${paint('bold', 'Model seats')}: ${seats.length > 0 ? 'no call was made, so logins and keys are untried' : 'none, and only checks that ask a model need one'}`,
    ...seats.flatMap((seat) => seatLines(seat, paint)),
    '',
    ...alertLines(alerts, paint),
    paint('bold', 'Guarantees'),
    ...guarantees.flatMap((guarantee) => guaranteeLines(guarantee, paint)),
    '',
  ].join('\n');
}
