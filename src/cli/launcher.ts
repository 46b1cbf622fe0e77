#!/usr/bin/env node
// Loads the bundle's chunks with the bytecode of an earlier run, since compiling them is half of a short run.
// `module.enableCompileCache` can replace this file once Node 20 is no longer supported.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { CACHE_FOLDER, isCacheTrusted } from '../store/paths.js';

declare const MCP_AUDIT_MAIN: string;

// A chunk's name holds a hash of its text, which V8 itself does not compare.
const folder = isCacheTrusted() ? join(CACHE_FOLDER, 'bytecode', `${process.version}-${process.arch}`) : null;
const chunks = new Map<string, { exports: object }>();
const compiled = new Map<string, Script>();

function load(name: string): object {
  if (!name.startsWith('./')) return require(name);
  const known = chunks.get(name);
  if (known !== undefined) return known.exports;
  const chunk = { exports: {} };
  chunks.set(name, chunk);
  const filename = join(__dirname, name);
  const cachedData = readBytecode(name);
  const source = `(function (exports, require, module, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (cachedData === undefined || script.cachedDataRejected) compiled.set(name, script);
  script.runInThisContext()(chunk.exports, load, chunk, filename);
  return chunk.exports;
}

function readBytecode(name: string): Buffer | undefined {
  try {
    return folder === null ? undefined : readFileSync(join(folder, name));
  } catch {
    return undefined;
  }
}

/** At the end, so that it holds every function that the run has needed. */
function saveBytecode(): void {
  if (folder === null) return;
  try {
    for (const [name, script] of compiled) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(`${path}.${process.pid}`, script.createCachedData());
      renameSync(`${path}.${process.pid}`, path);
    }
  } catch {
    // A read-only home folder only costs time.
  }
}

process.on('exit', saveBytecode);
load(MCP_AUDIT_MAIN);
