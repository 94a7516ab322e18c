import { readScript } from '../../platform/shell/script.ts';
import type { Setting } from '../manifests/tool-settings.ts';

/** `addopts` holds options, each of which becomes a setting. */
export function normalise(written: Setting[]): Setting[] {
  const settings = written.map((each) => ({ ...each, key: each.key.replace(/^pytest\.ini_options\./, 'pytest.') }));
  const isOptions = ({ key }: Setting): boolean => key === 'pytest.addopts';
  const words = settings.filter(isOptions).flatMap((setting) => {
    const isOneWord = !/(^|\s)-/.test(setting.value);
    const split = isOneWord
      ? [setting.value]
      : readScript(`: ${setting.value.replaceAll('\n', ' ')}`).commands[0]?.words.slice(1);
    return (split ?? []).map((value) => ({ ...setting, value }));
  });
  const options = words.flatMap((word, index) => {
    const [, name, attached] = /^(-[\w-]+)(?:=(.*))?$/s.exec(word.value) ?? [];
    const next = words[index + 1]?.value ?? '-';
    return name ? { ...word, key: `pytest.${name}`, value: attached ?? (next.startsWith('-') ? 'true' : next) } : [];
  });
  return [...settings.filter((setting) => !isOptions(setting)), ...options];
}
