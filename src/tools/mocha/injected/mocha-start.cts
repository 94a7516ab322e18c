import path = require('node:path');
import rewrites = require('../../results/injected/shared/arguments.ts');

const { withOptions, withoutWatchOrBail } = rewrites;

function rewrite(args: string[]): string[] | undefined {
  if (args.includes('-V') || args[0] === 'init') return undefined;
  return withOptions(withoutWatchOrBail(args, ['-w', '-b']), ['--require', path.join(__dirname, 'mocha-listener.cjs')]);
}

// Mocha may hand over to a second process, so its listener starts the record.
rewrites.rewriteArguments(__dirname, rewrite);
