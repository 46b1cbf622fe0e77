import type { JsonObject } from './json.js';

/** The code that a launch runs, as the lock records it. */
export type CodePin = JsonObject;

/** What is known today of the code behind a launch. */
export interface CodeFacts {
  pin: CodePin | null;
}

/** How firmly the host is held to the audited code. */
export type Enforcement = 'floating' | 'pinned' | 'guarded';
