/** Keys, copy buttons and live pages. Every page works without it. */
export const SCRIPT: string = `
const main = document.querySelector('main');
const all = (selector) => [...document.querySelectorAll(selector)];

const address = new URL(location);
address.searchParams.delete('token');
if (address.href !== location.href) history.replaceState(null, '', address);

function addCopyButtons() {
  for (const command of all('.command')) {
    const button = Object.assign(document.createElement('button'), { textContent: 'Copy' });
    button.onclick = async () => {
      await navigator.clipboard.writeText(command.firstChild.textContent);
      button.textContent = 'Copied';
      setTimeout(() => (button.textContent = 'Copy'), 1500);
    };
    command.append(button);
  }
}

function move(step) {
  const stops = all('[data-stop]').filter((stop) => stop.offsetParent);
  const at = stops.indexOf(document.activeElement);
  const stop = stops[at < 0 ? 0 : at + step];
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: 'nearest' });
}

addEventListener('change', ({ target }) => target.matches('select') && target.form.requestSubmit());
addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches('input, select')) return void (key === 'Escape' && target.blur());
  const keyed = all('[aria-keyshortcuts]').find((one) => one.getAttribute('aria-keyshortcuts') === key);
  if (key === 'j' || key === 'k') move(key === 'j' ? 1 : -1);
  else if (keyed) keyed.matches('input') ? keyed.select() : keyed.click();
  else return;
  event.preventDefault();
});

let shown = main.innerHTML;
function replaceWith(fresh) {
  const parts = () => all('main :is(a, button, summary)');
  const focused = parts().indexOf(document.activeElement);
  const folds = new Map(all('main summary').map((summary) => [summary.textContent, summary.parentNode.open]));
  shown = fresh.innerHTML;
  main.replaceChildren(...fresh.childNodes);
  main.toggleAttribute('data-live', fresh.hasAttribute('data-live'));
  addCopyButtons();
  for (const { textContent, parentNode } of all('main summary')) parentNode.open = folds.get(textContent) ?? parentNode.open;
  parts()[focused]?.focus({ preventScroll: true });
}

const withoutTimes = (markup) => markup.replace(/<time.*?<.time>/g, '');
function notify(name) {
  for (const notice of all('.notice')) notice.hidden = notice.id !== name;
}

// A slow page is asked for less often. Selected text keeps the page as it is, for as long as that text is still true.
async function follow(pause) {
  while (main.hasAttribute('data-live')) {
    await new Promise((done) => setTimeout(done, pause));
    if (document.hidden) continue;
    const began = performance.now();
    const response = await fetch(location).catch(() => undefined);
    const text = response?.ok && (await response.text().catch(() => false));
    const page = text && new DOMParser().parseFromString(text.replace(/<style>[^<]*<.style>/, ''), 'text/html');
    if (page) document.title = page.title;
    const fresh = page && page.querySelector('main');
    const squeezed = (words) => words.replace(/\\s+/g, '');
    const selected = squeezed(String(getSelection()));
    const isNews = fresh && withoutTimes(fresh.innerHTML) !== withoutTimes(shown);
    const isHeld = fresh && selected && (!isNews || squeezed(fresh.textContent).includes(selected));
    notify(!fresh ? (response?.status === 401 ? 'shut-out' : 'offline') : isHeld && isNews && 'held');
    if (fresh && !isHeld && fresh.innerHTML !== shown) replaceWith(fresh);
    pause = Math.max(2000, 10 * (performance.now() - began));
  }
}

addCopyButtons();
follow(2000);
`;
