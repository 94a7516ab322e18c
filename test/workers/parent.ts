// Stands in for Readback as a process of its own: carries out the order that it is given, and prints what happened.
import { work } from '../../src/services/workers/index.ts';

const events = [];
work({ ...JSON.parse(process.argv[2]), onEvent: (event) => events.push(event) }).then((outcome) =>
  console.log(JSON.stringify({ outcome, events })),
);
