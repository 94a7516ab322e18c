export { all, createLowlight } from 'lowlight';
