export { addGithub } from './command.ts';
