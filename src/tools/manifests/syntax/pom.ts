import { SaxesParser } from 'saxes';
import { type Value, valueAt } from './value.ts';

/** Other attributes only say more about the text of their element. */
const IS_SETTING = /^(failOn|beStrict|Remove$)/;

/** A plugin goes by its artifact's name, and `${property}` is filled in. */
export function parseValue(text: string): Value {
  const parser = new SaxesParser();
  const root: Value = { line: 1, entries: [] };
  const open: Value[] = [root];
  const leaves: Value[] = [];
  parser.on('opentag', ({ attributes }) => {
    const { line } = parser;
    const entries = Object.entries(attributes).flatMap(([name, text]): [string, Value][] =>
      IS_SETTING.test(name) ? [[name, { line, text }]] : [],
    );
    open.push({ line, text: '', entries });
  });
  parser.on('text', (content) => {
    const element = open.at(-1);
    if (element?.text !== undefined) element.text += content.trim();
  });
  parser.on('closetag', ({ name }) => {
    const element = open.pop() ?? root;
    if (element.entries?.length || !element.text) element.text = undefined;
    else leaves.push(element);
    open.at(-1)?.entries?.push([(name === 'plugin' && valueAt(element, 'artifactId')?.text) || name, element]);
  });
  parser.write(text).close();
  const project = root.entries?.[0]?.[1] ?? root;
  const properties = new Map(valueAt(project, 'properties')?.entries);
  for (const leaf of leaves) {
    const property = properties.get(/^\$\{(.+)\}$/.exec(leaf.text ?? '')?.[1] ?? '');
    if (property) Object.assign(leaf, property);
  }
  return project;
}
