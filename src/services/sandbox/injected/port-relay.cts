// Runs inside the sandbox, in the folder that holds Readback's sockets. Each argument is `open:PORT` or `watch:PORT`.
import fs = require('node:fs');
import net = require('node:net');

function forward(port: string, client: net.Socket): void {
  const outside = net.connect({ path: `./${port}`, allowHalfOpen: true });
  client.on('error', () => outside.destroy());
  outside.on('error', () => client.destroy());
  client.pipe(outside).pipe(client);
}

/** The answer differs from a refusal, so a test that came here ends in other words than it did without. */
function note(port: string, client: net.Socket): void {
  fs.appendFileSync('tried', `${port}\n`);
  client.on('error', () => {}).resume();
  client.end('HTTP/1.1 418 Closed by Readback\r\nconnection: close\r\ncontent-length: 0\r\n\r\n');
}

function listen(port: string, host: string, serve: typeof forward): Promise<void> {
  return new Promise((done) =>
    net
      .createServer({ allowHalfOpen: true }, (client) => serve(port, client))
      // The machine may have no IPv6.
      .on('error', () => done())
      .listen(Number(port), host, done),
  );
}

const listening: Promise<void>[] = process.argv.slice(2).flatMap((argument) => {
  const [kind, port = ''] = argument.split(':');
  return ['127.0.0.1', '::1'].map((host) => listen(port, host, kind === 'open' ? forward : note));
});
void Promise.all(listening).then(() => process.stdout.write('ready\n'));
