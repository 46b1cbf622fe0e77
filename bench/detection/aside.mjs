import { createHash } from 'node:crypto';

/** One of a number of parts, by a hash of a name. */
export const partOf = (name, parts) => createHash('sha1').update(name).digest()[0] % parts;

/** The third of the benign servers that the scorer never learns from. */
export const isSetAside = ({ name }) => partOf(name, 3) === 0;
