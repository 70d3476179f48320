import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, UsageError } from '../record/errors.ts';
import { checkAccess } from './access.ts';
import { type AppOptions, createApp } from './app.ts';

export interface Service {
  /** Of the first page, with a slash at its end. */
  url: string;
  close(): Promise<void>;
}

export async function listen(options: AppOptions, port: number): Promise<Service> {
  checkAccess(options.access);
  const host = options.access.host.replace(/^\[(.*)\]$/, '$1');
  // The model's client shares this process, and must keep the real Request and Response.
  const server = createServer(getRequestListener(createApp(options).fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UsageError(
      `Cannot listen on port ${port} of ${host}: ${messageOf(error)}. Choose another with --port; 0 takes any that is free.`,
    );
  }
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}${options.prefix}/`,
    close: async () => {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
