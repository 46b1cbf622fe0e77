import { existsSync } from 'node:fs';
import { codeOf } from '../model/errors.js';
import type { Launch } from '../model/launch.js';
import { type Channel, Hangup, type Listener } from './channel.js';
import { type Environment, minimalEnvironment } from './environment.js';
import { keepTail } from './excerpt.js';
import { splitLines } from './lines.js';
import { parseMessages } from './message.js';
import { startProcess } from './process.js';

export interface StdioChannel extends Channel {
  stderrTail(): string;
}

/** Starts the server of a resolved launch. */
export function openStdio(launch: Launch, env: Environment, listener: Listener): StdioChannel {
  const { command = '', args, cwd } = launch;
  const tree = startProcess({ command, args, cwd, env: minimalEnvironment(env, launch.env) });
  const { child } = tree;
  let isOpen = true;
  const end = (cause: Error): void => {
    if (isOpen) listener.onEnd(cause);
    isOpen = false;
  };

  const split = splitLines((line) => {
    const parsed = parseMessages(line);
    if (parsed !== null) listener.onMessages(parsed);
    else if (line.trim() !== '') listener.onNoise(line);
  });
  const take = (chunk: Buffer): void => {
    try {
      listener.onBytes?.(chunk.length);
      split(chunk);
    } catch (error) {
      child.stdout.destroy();
      end(error as Error);
    }
  };
  child.stdout.on('data', (chunk: Buffer) => isOpen && take(chunk));
  child.on('error', (error) => end(startFailure(error, launch)));
  // A process that the server left behind may hold its pipes open, and `close` waits for those.
  child.on('exit', () => void tree.end());
  child.on('close', (code, signal) =>
    end(new Hangup(signal === null ? `the server exited with code ${code}` : `the server was ended by ${signal}`)),
  );

  return {
    send: async (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    close(): Promise<void> {
      isOpen = false;
      return tree.end();
    },
    stderrTail: keepTail(child.stderr),
  };
}

function startFailure(error: Error, { command, cwd }: Launch): Error {
  if (cwd !== undefined && !existsSync(cwd)) return new Error(`its working folder ${cwd} does not exist`);
  if (codeOf(error) === 'ENOENT') return new Error(`the command "${command}" was not found`);
  if (codeOf(error) === 'EACCES') return new Error(`the command "${command}" is not executable`);
  return new Error(`the command "${command}" could not be started: ${error.message}`);
}
