import { StringDecoder } from 'node:string_decoder';
import { AgentEvents } from '../../agents/job-events.ts';

const LONGEST_LINE = 1024 * 1024;
const LONGEST_KEPT = 2000;
const KEPT_LINES = 12;
/** As curl, pip, npm, urllib3, tenacity and most loops in a shell announce one. A sentence about a retry is not one. */
const RETRY =
  /(?:^|[.,:;!\])-]\s+|\b(?:WARN|WARNING|INFO|ERROR)\s+)(?:retrying(?:\s*$|\s*[.…(:,]| (?:in|after|with|request|attempt)\b| \S+ in \d)|will retry\b|retry(?: attempt)? #?\d+ ?(?:\/|of) ?\d|attempt #?(?:[2-9]|[1-9]\d+) ?(?:\/|of) ?\d)/i;

/** What a job prints, in bounded memory. It can show trouble, and is never evidence of success. */
export class JobLog {
  readonly agent: AgentEvents = new AgentEvents();
  readonly #tails = { stdout: [] as string[], stderr: [] as string[] };
  readonly #streams = {
    stdout: { decoder: new StringDecoder(), rest: '' },
    stderr: { decoder: new StringDecoder(), rest: '' },
  };
  /** A loop may announce each retry twice: once as it waits, and once with the attempt's number. */
  readonly #retries = { announced: 0, numbered: 0 };
  lastRetry = '';

  get retries(): number {
    return Math.max(this.#retries.announced, this.#retries.numbered);
  }

  /** The last lines of stderr, or else of stdout. */
  get tail(): string {
    const { stdout, stderr } = this.#tails;
    return (stderr.length > 0 ? stderr : stdout).join('\n');
  }

  add(name: 'stdout' | 'stderr', chunk: Buffer): void {
    const stream = this.#streams[name];
    const lines = stream.decoder.write(chunk).split('\n');
    lines[0] = stream.rest.length > LONGEST_LINE ? stream.rest : stream.rest + lines[0];
    stream.rest = lines.pop() ?? '';
    for (const line of lines) this.#read(name, line.trimEnd());
  }

  end(): void {
    for (const name of ['stdout', 'stderr'] as const) this.add(name, Buffer.from('\n'));
  }

  #read(name: 'stdout' | 'stderr', line: string): void {
    if (line === '') return;
    const event = this.agent.read(line);
    const isData = name === 'stdout' && /^\s*[{"]/.test(line);
    if (event === 'retry' || (!event && !isData && line.length <= LONGEST_KEPT && RETRY.test(line))) {
      this.#retries[event || /retrying|will retry/i.test(line) ? 'announced' : 'numbered']++;
      this.lastRetry = line.slice(0, LONGEST_KEPT);
    }
    // A line that was cut could show the half of a secret that no pattern knows.
    if (event || line.length > LONGEST_KEPT) return;
    if (this.#tails[name].push(line) > KEPT_LINES) this.#tails[name].shift();
  }
}
