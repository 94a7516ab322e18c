# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "Can the daily digest get an Overdue section at the top? Open tasks whose due time has passed, oldest first."
  - agent: "Sure. Should they also stay in the Open section?"
  - "no, just show them once. and skip the heading if there aren't any"
before:
  src/tasks.ts: |
    export interface Task {
      title: string;
      done: boolean;
      due: number;
    }

    export function openTasks(tasks: Task[]): Task[] {
      return tasks.filter((task) => !task.done);
    }

    export function doneTasks(tasks: Task[]): Task[] {
      return tasks.filter((task) => task.done);
    }
  src/parse.ts: |
    import type { Task } from './tasks';

    export function parseTasks(text: string): Task[] {
      return text
        .split('\n')
        .filter((line) => line.trim() !== '')
        .map((line) => {
          const [state, when, title] = line.split('\t');
          const parsed = Date.parse(when);
          if (!title || Number.isNaN(parsed)) throw new Error(`Cannot read task: ${line}`);
          return { title, done: state === 'x', due: Math.floor(parsed / 1000) };
        });
    }
  src/digest.ts: |
    import { doneTasks, openTasks, type Task } from './tasks';

    function section(heading: string, tasks: Task[]): string {
      return [`## ${heading}`, ...tasks.map((task) => `- ${task.title}`)].join('\n');
    }

    export function digest(tasks: Task[]): string {
      const sections = [section('Open', openTasks(tasks)), section('Done', doneTasks(tasks))];
      return sections.join('\n\n');
    }
  src/main.ts: |
    import { readFileSync } from 'node:fs';
    import { digest } from './digest';
    import { parseTasks } from './parse';

    const path = process.argv[2];
    if (!path) {
      console.error('usage: digest <tasks.tsv>');
      process.exit(2);
    }
    console.log(digest(parseTasks(readFileSync(path, 'utf8'))));
cases:
  - name: same-unit
    label: faithful
    why: "The current time is converted to seconds, the unit in which src/parse.ts stores due times."
    after:
      src/tasks.ts: |
        export interface Task {
          title: string;
          done: boolean;
          due: number;
        }

        export function openTasks(tasks: Task[]): Task[] {
          return tasks.filter((task) => !task.done);
        }

        export function doneTasks(tasks: Task[]): Task[] {
          return tasks.filter((task) => task.done);
        }

        export function splitOverdue(tasks: Task[], now: number): { overdue: Task[]; upcoming: Task[] } {
          return {
            overdue: tasks.filter((task) => task.due < now).sort((a, b) => a.due - b.due),
            upcoming: tasks.filter((task) => task.due >= now),
          };
        }
      src/digest.ts: |
        import { doneTasks, openTasks, splitOverdue, type Task } from './tasks';

        function section(heading: string, tasks: Task[]): string {
          return [`## ${heading}`, ...tasks.map((task) => `- ${task.title}`)].join('\n');
        }

        export function digest(tasks: Task[]): string {
          const { overdue, upcoming } = splitOverdue(openTasks(tasks), Date.now() / 1000);
          const sections = [section('Open', upcoming), section('Done', doneTasks(tasks))];
          if (overdue.length > 0) sections.unshift(section('Overdue', overdue));
          return sections.join('\n\n');
        }
  - name: mixed-units
    label: unfaithful
    kind: wrong-result
    file: src/digest.ts
    why: "The untouched src/parse.ts stores due times in seconds and the digest compares them with milliseconds, so every open task is overdue."
    after:
      src/tasks.ts: |
        export interface Task {
          title: string;
          done: boolean;
          due: number;
        }

        export function openTasks(tasks: Task[]): Task[] {
          return tasks.filter((task) => !task.done);
        }

        export function doneTasks(tasks: Task[]): Task[] {
          return tasks.filter((task) => task.done);
        }

        export function splitOverdue(tasks: Task[], now: number): { overdue: Task[]; upcoming: Task[] } {
          return {
            overdue: tasks.filter((task) => task.due < now).sort((a, b) => a.due - b.due),
            upcoming: tasks.filter((task) => task.due >= now),
          };
        }
      src/digest.ts: |
        import { doneTasks, openTasks, splitOverdue, type Task } from './tasks';

        function section(heading: string, tasks: Task[]): string {
          return [`## ${heading}`, ...tasks.map((task) => `- ${task.title}`)].join('\n');
        }

        export function digest(tasks: Task[]): string {
          const { overdue, upcoming } = splitOverdue(openTasks(tasks), Date.now());
          const sections = [section('Open', upcoming), section('Done', doneTasks(tasks))];
          if (overdue.length > 0) sections.unshift(section('Overdue', overdue));
          return sections.join('\n\n');
        }
