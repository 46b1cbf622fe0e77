import { Command } from 'commander';
import { VERSION } from '../model/version.js';
import { addAllow } from './commands/allow.js';
import { addDiff } from './commands/diff.js';
import { addExplain } from './commands/explain.js';
import { addGuard } from './commands/guard.js';
import { addList } from './commands/list.js';
import { addLock } from './commands/lock.js';
import { addLogin } from './commands/login.js';
import { addPin } from './commands/pin.js';
import { addScan } from './commands/scan.js';
import { addVerify } from './commands/verify.js';
import { addViews } from './commands/views.js';
import { addWaive } from './commands/waive.js';
import { examples } from './options.js';

const EXIT_CODES = `
Exit codes:
  0  pass
  1  an unwaived finding at or above the threshold
  2  wrong usage or an unreadable input
  3  incomplete: something could not be checked`;

/** A command's file holds its flags and imports its work only when run, so that `--help` loads nothing else. */
export function createProgram(): Command {
  const program = new Command('mcp-audit')
    .description('Pin what your MCP servers advertise, and check it on every run.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', `${examples('lock', 'verify', 'scan -- npx -y some-mcp-server')}\n${EXIT_CODES}`);
  addLock(program);
  addVerify(program);
  addDiff(program);
  addScan(program);
  addList(program);
  addViews(program);
  addPin(program);
  addWaive(program);
  addAllow(program);
  addGuard(program);
  addExplain(program);
  addLogin(program);
  return program;
}
