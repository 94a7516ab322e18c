/** Fields whose value programs rely on. Of the others, such as messages and times, only the type is kept. */
const VALUES = [
  ...['version', 'id', 'rule', 'severity', 'verdict', 'status', 'state', 'kind', 'outcome', 'decision', 'validity'],
  ...['file', 'line', 'signedBy', 'hooks', 'scope', 'hookEventName', 'permissionDecision', 'entries'],
];
const TYPE = /^<(string|number|boolean)>$/;

/** What a later release must still print. `exact` adds fields to keep by value, and `loose` takes some out. */
export function shapeOf(value, { exact = [], loose = [] } = {}, key = '') {
  if (value === null) return null;
  if (Array.isArray(value)) {
    const shapes = value.map((item) => shapeOf(item, { exact, loose }, key));
    return [...new Map(shapes.map((shape) => [JSON.stringify(shape), shape])).values()];
  }
  if (typeof value === 'object')
    return Object.fromEntries(
      Object.entries(value).map(([name, field]) => [name, shapeOf(field, { exact, loose }, name)]),
    );
  return [...VALUES, ...exact].includes(key) && !loose.includes(key) ? value : `<${typeof value}>`;
}

/** Where `actual` falls short of `shape`. More fields and more items are fine, and so is a value in place of a null. */
export function gaps(shape, actual, path = '') {
  const gap = [`${path}: was ${JSON.stringify(shape)?.slice(0, 200)}, is ${JSON.stringify(actual)?.slice(0, 200)}`];
  if (actual === undefined) return gap;
  if (shape === null) return [];
  if (Array.isArray(shape)) {
    if (!Array.isArray(actual) || (shape.length > 0 && actual.length === 0)) return gap;
    const nearest = (item) =>
      actual.map((other) => gaps(item, other, `${path}[]`)).sort((a, b) => a.length - b.length)[0];
    return shape.flatMap(nearest);
  }
  if (typeof shape === 'object') {
    if (typeof actual !== 'object' || actual === null) return gap;
    return Object.entries(shape).flatMap(([name, field]) => gaps(field, actual[name], `${path}.${name}`));
  }
  return shape === actual || (TYPE.test(shape) && shape === `<${typeof actual}>`) ? [] : gap;
}

/** Each key of a JSON Schema with each type or value that it may have, as in `.gate.mode "advise"`. */
export function keysOf(schema, root = schema, path = '') {
  if (schema.$ref)
    return keysOf(
      schema.$ref
        .split('/')
        .slice(1)
        .reduce((at, name) => at[name], root),
      root,
      path,
    );
  const { properties = {}, items, additionalProperties: others, anyOf = [], oneOf = [] } = schema;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  const kinds = values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? []].flat();
  const keys = [
    ...kinds.map((kind) => `${path} ${kind}`),
    ...[...anyOf, ...oneOf].flatMap((option) => keysOf(option, root, path)),
    ...Object.entries(properties).flatMap(([name, field]) => keysOf(field, root, `${path}.${name}`)),
    ...(items ? keysOf(items, root, `${path}[]`) : []),
    ...(typeof others === 'object' ? keysOf(others, root, `${path}.*`) : []),
  ];
  return [...new Set(keys)];
}
