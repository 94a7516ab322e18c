import { createHash } from 'node:crypto';
import { raw } from 'hono/html';
import { html, type Part } from './markup.ts';

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='4' fill='%232456c9'/%3E%3Cpath d='m4 8.5 3 3 5-7' fill='none' stroke='white' stroke-width='2'/%3E%3C/svg%3E";

export interface Assets {
  style: string;
  script?: string;
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The page's own style and script may run, and nothing else may load. */
export function policyFor({ style, script }: Assets): string {
  const scripted = script
    ? `script-src ${hashOf(script)}; connect-src 'self'; form-action 'self'`
    : "form-action 'none'";
  return `default-src 'none'; base-uri 'none'; img-src data:; style-src ${hashOf(style)}; ${scripted}`;
}

export function documentOf(title: string, body: Part, assets: Assets): string {
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(assets)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="${ICON}"><style>${raw(assets.style)}</style></head>
<body>${body}${assets.script && html`<script type="module">${raw(assets.script)}</script>`}</body></html>
`);
}
