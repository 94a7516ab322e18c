import { resolve } from 'node:path';
import { agentIn, HOOKED_AGENTS } from '../../agents/list.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { isCompactedSince } from '../../agents/transcripts/lookups.ts';
import { messageOf } from '../../core/errors.ts';
import type { Loss } from '../../core/target.ts';
import { guardSettings } from '../../engine/guard-settings.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import { settleAction } from '../../services/approvals/actions.ts';
import type { Action, ActionRequest, Ending } from '../../services/approvals/approval.ts';
import { whyNoChat } from '../../services/approvals/presence.ts';
import { Conversation } from '../../services/conversations/conversation.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { withJournal } from '../../services/location.ts';
import type { Project } from '../../services/project.ts';
import type { Settings } from '../../services/settings/settings.ts';
import { stateOf, takenMailboxes } from '../mail/index.ts';
import { AgentsPart } from './measure/agents-part.ts';
import { openReviews } from './reviews.ts';
import { findHazards, stepsOf } from './rules/index.ts';
import type { GuardContext, Hazard } from './rules/rule.ts';

export type GuardDecision =
  | { is: 'allowed'; approvedPaths?: string[]; forPerson?: string }
  | { is: 'person-only'; may: string }
  /** No approval can be had for it. */
  | { is: 'unapprovable'; action: Action; why: string }
  | { is: 'waiting'; request: ActionRequest; earlier?: Ending; mayChat: boolean };

/** An agent runs the tool when its hook times out, so the answer has to come before that. */
const MEASURING_MS = 15_000;
const PREVIEW_LINES = 8;

async function measure({ rule, may, measure }: Hazard): Promise<Loss | undefined> {
  const late = new Promise<never>((_, reject) => {
    setTimeout(() => reject(new Error(`it took over ${MEASURING_MS / 1000} s`)), MEASURING_MS).unref();
  });
  try {
    return await Promise.race([measure(), late]);
  } catch (error) {
    const unmeasured = `Measuring it failed: ${messageOf(error)}.`;
    return { rule, says: `may ${may}`, details: [], state: null, unmeasured, about: [] };
  }
}

async function describe(event: HookEvent, folder: string, losses: Loss[], reviews: string[]): Promise<Action> {
  const masker = new Masker(process.env, folder, worktreeAround(folder) ?? folder);
  const mask = (text: string): Promise<string> => masker.maskCommand(text);
  const maskAll = (texts: string[]): Promise<string[]> => Promise.all(texts.map(mask));
  const isQuotable = !event.paths?.some(isSensitiveFile);
  const added = event.edit?.added && isQuotable ? (await mask(event.edit.added)).trimEnd().split('\n') : [];
  const preview = added.slice(0, PREVIEW_LINES).map((line) => `> ${line}`);
  if (added.length > PREVIEW_LINES) preview.push(`> … and ${added.length - PREVIEW_LINES} more lines`);
  const masked = losses.map(async (loss, index) => ({
    ...loss,
    says: await mask(loss.says),
    details: [...(await maskAll(loss.details)), ...(index === losses.length - 1 ? preview : [])],
  }));
  return {
    what: await mask(event.command ?? `write ${event.paths?.join(' ')}`),
    folder,
    losses: await Promise.all(masked),
    reviews: await maskAll(reviews),
  };
}

function decide(
  event: HookEvent,
  home: string,
  journal: Journal,
  action: Action,
  { approvals }: Settings,
): GuardDecision {
  const conversation = new Conversation(home, event);
  const settled = settleAction(journal, {
    asker: { agent: event.session === process.env.READBACK_RUN ? 'worker' : event.agent, conversation: event.session },
    identity: event.command?.trim() ?? event.edit?.whole ?? '',
    action,
    expiresSeconds: approvals.expiresSeconds,
    hasBrokenSince: (time) => conversation.hasBrokenSince(time) || isCompactedSince(event.transcript, time),
  });
  if (settled.is === 'unreadable')
    return { is: 'unapprovable', action, why: 'Its target cannot be read, so no approval can be bound to it.' };
  if (settled.is === 'approved') {
    const paths = action.losses.flatMap(({ about }) => about).filter(({ kind }) => kind === 'path');
    return { is: 'allowed', approvedPaths: paths.map(({ name }) => name) };
  }
  conversation.offer({ code: settled.request.code, folder: placeOf(event) });
  return { ...settled, mayChat: whyNoChat(event.agent, approvals) === undefined };
}

/** The folder whose settings and journal apply: the worktree that an edit is in, else where the agent stands. */
function placeOf({ paths, cwd }: HookEvent): string {
  return (paths?.[0] && worktreeAround(paths[0])) || cwd;
}

function contextOf(
  event: HookEvent,
  project: Project | undefined,
  home: string,
  { guard, zones }: Settings,
): GuardContext | undefined {
  if (!guard) return undefined;
  return {
    env: process.env,
    root: project?.repository.root,
    guard,
    redZones: zones.red,
    stateHome: home,
    agent: new AgentsPart(new Conversation(home, event), event),
    seats: project ? takenMailboxes(project) : [],
    stateOf: async (subject) => (project ? stateOf(project, subject) : null),
  };
}

/** Decides whether a tool may run. What would be lost is measured on every attempt, the approved one too. */
export function guardTool(event: HookEvent, home: string): Promise<GuardDecision> {
  return withJournal({ cwd: placeOf(event), home }, async (journal, project): Promise<GuardDecision> => {
    const settings = await guardSettings(project);
    const context = contextOf(event, project, home, settings);
    const named = event.command && agentIn(HOOKED_AGENTS, event.agent).workFolderOf?.(event.transcript, event.toolId);
    const cwd = resolve(event.workFolder, named ?? '.');
    const { command, paths, edit } = event;
    const hazards = context ? findHazards({ cwd, command, paths, edit }, context) : [];
    const barred = hazards.find(({ isPersonOnly }) => isPersonOnly);
    if (barred) return { is: 'person-only', may: barred.may };
    const [measured, sent] = await Promise.all([
      Promise.all(hazards.map(measure)),
      context && command && /\b(push|create|new)\b/.test(command)
        ? (await import('./outgoing.ts')).judgeOutgoing(event, home, stepsOf({ cwd, command }, context), context)
        : undefined,
    ]);
    const losses = [...measured.filter((loss) => loss !== undefined), ...(sent?.losses ?? [])];
    if (losses.length === 0) return { is: 'allowed', forPerson: sent?.forPerson };
    try {
      const action = await describe(event, cwd, losses, project ? await openReviews(project, losses) : []);
      return decide(event, home, journal(), action, settings);
    } catch (error) {
      // The loss is known, so a damaged journal is no reason to let it happen.
      return { is: 'unapprovable', action: await describe(event, cwd, losses, []), why: messageOf(error) };
    }
  });
}
