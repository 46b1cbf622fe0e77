import { type Era, type Item, LISTS, readGreeting, sortItems } from '../model/catalog.js';
import { messageOf } from '../model/errors.js';
import type { Launch } from '../model/launch.js';
import type { ReadFailure, Reading } from '../model/reading.js';
import { type Channel, Hangup, type Listener, Refusal } from './channel.js';
import type { Environment } from './environment.js';
import { type ByEra, readEras } from './eras.js';
import type { Greeted } from './greeting.js';
import { type Lists, readLists } from './lists.js';
import { Session } from './session.js';
import { openStdio, type StdioChannel } from './stdio.js';
import { outcome } from './wait.js';

export interface ReadOptions {
  /** For the server as a whole. */
  timeoutMs: number;
  /** Our own environment, of which a child gets only a little. */
  env: Environment;
  listResources: boolean;
  /** The eras that the lock has. They are read at once, and silence or a crash in one of them is a failure. */
  expectedEras: Era[];
}

interface EraCatalog {
  greeted: Greeted;
  lists: Lists;
}

const GREETINGS = { legacy: 'initialize', modern: 'server/discover' };

/** Starts or contacts the server of a resolved launch and reads its catalogs. A fault of the server never throws. */
export async function readServer(launch: Launch, options: ReadOptions): Promise<Reading> {
  const { timeoutMs, env, listResources, expectedEras } = options;
  const processes: StdioChannel[] = [];
  const open = (listener: Listener): Channel => {
    const channel = openStdio(launch, env, listener);
    processes.push(channel);
    return channel;
  };

  const sessions: Session[] = [];
  let overdue: Error | null = null;
  const timer = setTimeout(() => {
    const cause = new Error(`timed out after ${timeoutMs / 1000} s`);
    overdue = cause;
    for (const session of sessions) void session.close(cause);
  }, timeoutMs);
  const connect = (): Session => {
    if (overdue !== null) throw overdue;
    const session = new Session(open);
    sessions.push(session);
    return session;
  };
  const read = async (greeted: Greeted): Promise<EraCatalog> => {
    // A server that minds this notification going astray says so by refusing its lists.
    if (greeted.envelope._meta === undefined) await outcome(greeted.session.notify('notifications/initialized'));
    return { greeted, lists: await readLists(greeted, listResources) };
  };

  const found = await outcome(readEras({ connect, read, timeoutMs }, expectedEras));
  clearTimeout(timer);
  await Promise.all(sessions.map((session) => session.close()));

  const eras = found instanceof Error ? { legacy: found, modern: found } : found;
  const catalogs = [eras.legacy, eras.modern].filter((era): era is EraCatalog => !(era instanceof Error));
  const stderr = processes.map((channel) => channel.stderrTail()).findLast(Boolean);
  const remarks = sessions.flatMap((session) => session.remarks);
  return {
    catalogs: catalogs.map((catalog) => ({ protocol: catalog.greeted.protocol, items: itemsOf(catalog) })),
    transport: launch.transport,
    version: catalogs.map(({ greeted }) => readGreeting(greeted.result).version).find(Boolean) ?? null,
    authorization: null,
    failures: failuresOf(eras, expectedEras).map((failure) =>
      stderr === undefined ? failure : { ...failure, message: `${failure.message}\n${stderr}` },
    ),
    remarks: [...new Map(remarks.map((remark) => [`${remark.kind} ${remark.detail}`, remark])).values()],
    secrets: [],
  };
}

function itemsOf({ greeted, lists }: EraCatalog): Item[] {
  const listed = [...lists.values()].flatMap((items) => (items instanceof Error ? [] : items));
  return sortItems([...readGreeting(greeted.result).items, ...listed]);
}

function failuresOf(eras: ByEra<EraCatalog>, expected: readonly Era[]): ReadFailure[] {
  if (eras.legacy instanceof Error && eras.modern instanceof Error) {
    return [{ era: null, list: null, message: describeNoGreeting(eras.legacy, eras.modern) }];
  }
  return (['legacy', 'modern'] as const).flatMap((era): ReadFailure[] => {
    const result = eras[era];
    if (result instanceof Error) {
      if (isNotSpoken(era, result, expected.includes(era))) return [];
      return [{ era, list: null, message: `${GREETINGS[era]} failed: ${result.message}` }];
    }
    return [...result.lists].flatMap(([list, items]) =>
      items instanceof Error ? [{ era, list, message: `${LISTS[list].method} failed: ${items.message}` }] : [],
    );
  });
}

/** Whether a failed greeting only says that the server is of the other era. */
function isNotSpoken(era: Era, error: Error, isExpected: boolean): boolean {
  // Legacy servers meet `server/discover` with every kind of error; modern ones know how to turn down `initialize`.
  if (error instanceof Refusal) return !error.isTrouble || (era === 'modern' && !isExpected);
  return error instanceof Hangup && !isExpected;
}

function describeNoGreeting(legacy: Error, modern: Error): string {
  if (!(legacy instanceof Refusal) || legacy.message === modern.message) return messageOf(legacy);
  return `initialize failed: ${legacy.message}; server/discover failed: ${modern.message}`;
}
