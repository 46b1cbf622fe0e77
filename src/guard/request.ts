import type { Selection } from '../audit/request.js';
import type { Launch } from '../model/launch.js';

export interface GuardRequest extends Selection {
  server: string;
  /** The command or URL as the host passed it, with its variables expanded. */
  given: Launch;
  withholds: boolean;
}

/** The lock does not let this launch start. */
export class LaunchRefusal extends Error {}
