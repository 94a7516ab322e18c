import { addApprove } from '../features/approve/index.ts';
import { addAudit } from '../features/audit/index.ts';
import { addDemo } from '../features/demo/index.ts';
import { addDevil } from '../features/devil/index.ts';
import { addDrift } from '../features/drift/index.ts';
import { addDrill, addSample } from '../features/drill/index.ts';
import { addGithub } from '../features/github/index.ts';
import { addGrill } from '../features/grill/index.ts';
import { addLog } from '../features/log/index.ts';
import { addMail } from '../features/mail/index.ts';
import { addRun, addWorker } from '../features/run/index.ts';
import { addDoctor, addInit } from '../features/setup/index.ts';
import { addVerify } from '../features/verify/index.ts';
import { addWatch } from '../features/watch/index.ts';
import { addHook } from '../hook/command.ts';
import { addMcp } from '../mcp/command.ts';
import { addUi } from '../web/command.ts';
import { runProgram } from './program.ts';

runProgram({
  'To begin:': [addDemo, addInit, addDoctor],
  'Before the work:': [addGrill, addDevil],
  'While agents work:': [addRun, addApprove, addMail],
  'After the work:': [addVerify, addAudit],
  'For unattended jobs:': [addWatch],
  'To look back, and to check the checks:': [addUi, addLog, addDrift, addDrill, addSample],
  'For agents, CI and more machines:': [addHook, addMcp, addGithub, addWorker],
});
