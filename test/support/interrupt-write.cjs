// Preloaded into the command. At its Nth change to a file of the working folder, it gets half way and then either is
// killed or finds the disk full: INTERRUPT=kill:N or full:N.
const fs = require('node:fs');

const [how, step] = process.env.INTERRUPT.split(':');
let left = Number(step);

for (const name of ['writeFileSync', 'renameSync']) {
  const original = fs[name];
  fs[name] = (path, data, ...rest) => {
    const counts = String(path).startsWith(process.cwd()) && (how === 'kill' || name === 'writeFileSync');
    if (!counts || --left !== 0) return original(path, data, ...rest);
    if (name === 'writeFileSync') original(path, data.slice(0, data.length / 2), ...rest);
    if (how === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  };
}
require('node:module').syncBuiltinESMExports();
delete process.env.NODE_OPTIONS;
