import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';

/** Serves on a free port of the loopback interface, which browsers count as secure. */
export async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

export const serveFolder = (folder) => serve(sirv(folder, { dev: true }));
