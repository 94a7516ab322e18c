/** For the report and the browser view alike. A tone's class sets `--tone` for all that is inside it. */
export const STYLE: string = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --sunk: #f3f4f7; --line: #dfe2e8; --ink: #1b2029; --dim: #59616f;
  --link: #2456c9; --good: #15713a; --warn: #8a5a00; --bad: #bd2230; --unknown: #7a3fc0; --info: #17678f;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace }
@media (prefers-color-scheme: dark) { :root { --page: #101318; --card: #181c23; --sunk: #13161c; --line: #2c323d; --ink: #e3e6ec;
  --dim: #9aa3b2; --link: #86aefc; --good: #5bcb85; --warn: #e5b54f; --bad: #ff8585; --unknown: #c29cff; --info: #6cc1ea } }
.good { --tone: var(--good) } .warn { --tone: var(--warn) } .bad { --tone: var(--bad) }
.unknown { --tone: var(--unknown) } .info { --tone: var(--info) } .quiet { --tone: var(--dim) }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", "Liberation Sans", sans-serif }
main { width: 100%; max-width: 1180px; min-width: 0; margin: 0 auto; padding: 28px 32px 64px; outline: none }
h1 { margin: 0; font-size: 22px; line-height: 1.3; font-weight: 600 }
h2 { margin: 30px 0 10px; font-size: 16px; font-weight: 600 }
h3 { margin: 0 0 4px; color: var(--dim); font-size: 12px; font-weight: 600; letter-spacing: .04em; text-transform: uppercase }
p, ul, dl, figure, pre { margin: 0 } ul { padding-left: 20px }
a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; border-radius: 4px }
[id], [data-stop] { scroll-margin: 24px 0 160px }
code, pre { font: 13px/1.55 var(--mono) } pre, .text { white-space: pre-wrap; tab-size: 4 }
.text > code, footer p > code, .check code { padding: 1px 4px; border-radius: 4px; background: color-mix(in srgb, var(--dim) 12%, transparent) }
summary { cursor: pointer } summary::marker { color: var(--dim) }
.dim { color: var(--dim) } .detail { display: block; font-size: 14px }
.card { margin: 0 0 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); overflow: hidden }
.badge { display: inline-block; padding: 1px 9px; border-radius: 11px; color: var(--tone); font-size: 12.5px; font-weight: 600;
  white-space: nowrap; background: color-mix(in srgb, var(--tone) 12%, transparent) }
.banner { padding: 16px 20px; border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent); border-radius: 8px;
  background: color-mix(in srgb, var(--tone) 7%, var(--card)) }
.banner h1 { font-size: 20px } .banner b { margin-right: 8px; color: var(--tone); letter-spacing: .03em; text-transform: uppercase }
.banner p { margin-top: 4px; font-size: 13.5px }
.finding { padding: 12px 16px; border-left: 3px solid var(--tone) }
.finding:target { box-shadow: 0 0 0 2px var(--link) }
.finding > header { display: flex; flex-wrap: wrap; gap: 2px 10px; align-items: baseline }
.rule { margin-left: auto; color: var(--dim); font: 12.5px var(--mono) }
.lead { margin-top: 6px; font-weight: 500 } .finding > footer { display: grid; gap: 6px; margin-top: 10px; font-size: 14px }
.command { display: inline-flex; max-width: 100%; border: 1px solid var(--line); border-radius: 6px; background: var(--sunk) }
.command code { padding: 3px 9px; font-weight: 600; user-select: all }
.checklist { padding: 0; list-style: none }
.checklist > li { display: grid; grid-template-columns: 124px minmax(0, 1fr); gap: 2px 8px; padding: 9px 16px }
.checklist > li + li { border-top: 1px solid var(--line) }
.check { display: grid; grid-template-columns: 92px minmax(0, 1fr) } .links a { margin-right: 10px; white-space: nowrap }
dl { display: grid; grid-template-columns: 124px minmax(0, 1fr); gap: 4px 8px } dt { color: var(--dim) } dd { margin: 0 }
figure, .diff { margin-top: 10px; border: 1px solid var(--line); border-radius: 6px; overflow: hidden }
figure { background: var(--sunk) } figure pre { padding: 2px 12px 8px }
figcaption { padding: 6px 12px 0; color: var(--dim); font-size: 12px }
figure.turn pre, figure.proposal pre { font: inherit }
.row { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr) }
.row > * + * { border-left: 1px solid var(--line) }
.heads { border-bottom: 1px solid var(--line); background: var(--sunk); color: var(--dim); font: 12px/1.5 var(--mono) }
.heads > div { display: flex; gap: 10px; justify-content: space-between; padding: 4px 12px } .heads span { flex: none }
.side { display: grid; grid-template-columns: 58px minmax(0, 1fr) } .side.none { background: var(--sunk) }
.side i { color: var(--dim); font: normal 12px/20px var(--mono); text-align: right; user-select: none; white-space: pre }
.side i::after { content: "   " } .side code { padding-right: 8px; line-height: 20px; white-space: pre-wrap; tab-size: 4 }
.before.changed { --edit: var(--bad) } .before.changed i::after { content: " − " }
.after.changed { --edit: var(--good) } .after.changed i::after { content: " + " }
.changed { background: color-mix(in srgb, var(--edit) 10%, transparent) }
mark { border-radius: 2px; background: color-mix(in srgb, var(--edit) 26%, transparent); color: inherit }
.cited i { box-shadow: inset 3px 0 var(--tone, var(--link)); color: var(--ink); font-weight: 700 }
.gap { padding-left: 26px; background: var(--sunk); color: var(--dim); font-size: 12px }
.file > summary, .file > p { padding: 8px 16px } .file > summary:focus-visible { outline-offset: -2px }
.file .diff:not(.both) .heads { display: none } .file > .diff { margin: 0; border-width: 1px 0 0; border-radius: 0 }
.sums { float: right; font: 12.5px/23px var(--mono) }
ins, del { text-decoration: none } ins { color: var(--good) } del { color: var(--bad) }
@media (max-width: 720px) {
  main { padding: 16px 12px 48px } .banner, .finding, .checklist > li { padding-inline: 12px }
  .checklist > li, .check, dl { grid-template-columns: minmax(0, 1fr) } dd { margin-bottom: 4px }
  .row { grid-auto-flow: row } .row > * + * { border: 0 } .side { grid-template-columns: 48px minmax(0, 1fr) }
  .side.none, .both .before:not(.changed), .both .heads > div + div, .both .heads span, .file .heads { display: none }
}`;
