import { addApprove } from '../features/approve/command.ts';
import { addAudit } from '../features/audit/command.ts';
import { addDemo } from '../features/demo/command.ts';
import { addDevil } from '../features/devil/command.ts';
import { addDrift } from '../features/drift/command.ts';
import { addDrill } from '../features/drill/command.ts';
import { addSample } from '../features/drill/sample/command.ts';
import { addGithub } from '../features/github/command.ts';
import { addGrill } from '../features/grill/command.ts';
import { addLog } from '../features/log/command.ts';
import { addMail } from '../features/mail/command.ts';
import { addRun } from '../features/run/command.ts';
import { addWorker } from '../features/run/temporal/command.ts';
import { addDoctor } from '../features/setup/doctor/command.ts';
import { addInit } from '../features/setup/init/command.ts';
import { addVerify } from '../features/verify/command.ts';
import { addWatch } from '../features/watch/command.ts';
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
