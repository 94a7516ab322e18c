export { addDoctor } from './doctor/command.ts';
export { readInstallation } from './doctor/installation.ts';
export { addInit } from './init/command.ts';
