import { addApprove } from './commands/approve.ts';
import { addAudit } from './commands/audit.ts';
import { addDemo } from './commands/demo.ts';
import { addDevil } from './commands/devil.ts';
import { addDoctor } from './commands/doctor.ts';
import { addDrift } from './commands/drift.ts';
import { addDrill } from './commands/drill.ts';
import { addGithub } from './commands/github.ts';
import { addGrill } from './commands/grill.ts';
import { addHook } from './commands/hook.ts';
import { addInit } from './commands/init.ts';
import { addLog } from './commands/log.ts';
import { addMail } from './commands/mail.ts';
import { addMcp } from './commands/mcp.ts';
import { addRun } from './commands/run.ts';
import { addSample } from './commands/sample.ts';
import { addUi } from './commands/ui.ts';
import { addVerify } from './commands/verify.ts';
import { addWatch } from './commands/watch.ts';
import { addWorker } from './commands/worker.ts';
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
