import { STYLE } from '../html/style.ts';

/** The report's style, and what only the browser view has. */
export const PAGE_STYLE: string = `${STYLE}
body { display: grid; grid-template-columns: 208px minmax(0, 1fr) } main:only-of-type:first-child { grid-column: 1 / -1 }
aside { position: sticky; top: 0; display: flex; flex-direction: column; gap: 18px; height: 100vh; padding: 26px 12px 16px;
  border-right: 1px solid var(--line); background: var(--card); overflow-y: auto }
.brand { padding: 0 10px; line-height: 1.35 } .brand b { display: block; font-size: 17px }
nav { display: grid; gap: 2px }
nav a { display: flex; justify-content: space-between; align-items: center; padding: 6px 10px; border-radius: 6px; color: var(--ink) }
nav a:hover, .list a:hover { background: var(--sunk); text-decoration: none }
nav a[aria-current] { background: color-mix(in srgb, var(--link) 12%, transparent); color: var(--link); font-weight: 600 }
kbd { padding: 0 5px; border: 1px solid var(--line); border-radius: 4px; color: var(--dim); font: 11px/17px var(--mono) }
.keys { margin-top: auto; padding: 0 10px; color: var(--dim); font-size: 12.5px; line-height: 1.9 }
.skip { position: fixed; top: -50px; left: 8px; z-index: 2; padding: 8px; background: var(--card) } .skip:focus { top: 8px }
.notice { position: fixed; inset: auto 16px 16px auto; z-index: 2; padding: 8px 14px; border: 1px solid var(--warn); border-radius: 8px; background: var(--card) }
.title { margin-bottom: 18px } .title p { margin-top: 2px } .title + section h2 { margin-top: 0 }
button, input, select { padding: 5px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit }
button { cursor: pointer } button:hover { color: var(--link) }
.command button { flex: none; padding: 0 9px; border-width: 0 0 0 1px; border-radius: 0 6px 6px 0; font-size: 12.5px }
form { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; margin-bottom: 14px } form input { flex: 1 1 280px; min-width: 0 }
.list { padding: 0; list-style: none } .list li + li { border-top: 1px solid var(--line) }
.list a { display: grid; grid-template-columns: 124px minmax(0, 1fr) auto; gap: 2px 8px; padding: 9px 16px; color: inherit; outline-offset: -2px }
.list .when { color: var(--dim); font-size: 13px; line-height: 23px; white-space: nowrap }
.list .detail { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.pager { display: flex; gap: 16px } .pager [rel=next] { margin-left: auto }
.empty { display: grid; gap: 8px; justify-items: center; padding: 44px 20px; text-align: center }
.empty b { font-size: 17px } .empty p { max-width: 60ch; text-wrap: balance; color: var(--dim) } .empty .command { margin-top: 6px; text-align: left }
.jumps { display: flex; flex-wrap: wrap; gap: 8px } .jumps a { padding: 5px 12px; border: 1px solid var(--line); border-radius: 6px; background: var(--card) }
.pad { padding: 12px 16px } .stack > * + * { margin-top: 8px } .banner + .card { margin-top: 12px }
.step { padding: 12px 16px } .step + .step { border-top: 1px solid var(--line) } .step > * + * { margin-top: 6px }
.objection { padding-left: 12px; border-left: 2px solid var(--tone) } .step .objection { margin-top: 10px } .objection > p + p, .objection > * + p { margin-top: 6px }
.log { padding: 10px 16px; list-style: none; font: 13px/1.7 var(--mono) }
.log li { display: grid; grid-template-columns: 76px minmax(0, 1fr) } .log time { color: var(--dim) } .log span { color: var(--tone, inherit) }
.strip { display: flex; flex-wrap: wrap; gap: 3px; margin-top: 8px } .strip a { width: 12px; height: 22px; border-radius: 3px; background: var(--tone) }
.strip .good { height: 12px; margin-top: 10px }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(280px, 1fr)); gap: 0 12px; align-items: start }
.axis { display: flex; justify-content: space-between } .axis, .chart details, .legend { color: var(--dim); font-size: 12.5px }
.chart svg { display: block; width: 100%; height: 72px; margin: 8px 0 2px } rect { fill: var(--tone) } rect.idle { fill: var(--line) }
:is(.legend, .strip, svg) .good { --tone: #5fb381 } :is(.legend, .strip, svg) .warn { --tone: #e3a920 }
table { width: 100%; border-collapse: collapse; font-size: 11.5px; text-align: right; white-space: nowrap } th { font-weight: 500 } tr > :first-child { text-align: left }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin-bottom: 10px }
.legend span[class]::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 2px; background: var(--tone) }
@media (max-width: 900px) {
  body { display: block } aside { position: static; gap: 8px; height: auto; padding: 12px 6px 8px; border: 0; border-bottom: 1px solid var(--line) }
  .brand b { display: inline; margin-right: 6px } nav { display: flex; flex-wrap: wrap } nav a { padding: 5px 10px } nav kbd, .keys { display: none }
}
@media (max-width: 720px) {
  .list a { grid-template-columns: minmax(0, 1fr) auto; padding-inline: 12px } .list a > :nth-child(2) { grid-area: 2 / 1 / 3 / 3 }
}`;
