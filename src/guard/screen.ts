import {
  createItem,
  ENVELOPE,
  type Era,
  type Item,
  LISTS,
  type ListKind,
  readGreeting,
  SERVER_INFO_META,
} from '../model/catalog.js';
import { isObject, type Json, type JsonObject } from '../model/json.js';
import type { Objection } from '../model/sighting.js';
import type { Approvals } from './approvals.js';

/** Judges the items of greetings and lists, and builds results that hold only the approved ones. */
export class Screen {
  /** `onVerdict` gets each item as sent and as pinned. */
  constructor(
    private readonly approvals: Approvals,
    private readonly onVerdict: (item: Item, pinned: Item, objection: Objection | null) => void,
  ) {}

  list(kind: ListKind, result: JsonObject): JsonObject {
    const { field } = LISTS[kind];
    const sent = result[field] ?? [];
    const entries = Array.isArray(sent) ? sent : [sent];
    return { [field]: entries.filter((entry) => this.passes(createItem(kind, entry))), ...envelopeOf(result) };
  }

  /** Null where the entry is withheld. */
  skill(result: JsonObject): JsonObject | null {
    const skill = result.skill ?? null;
    return this.passes(createItem('skill', skill)) ? { skill, ...envelopeOf(result) } : null;
  }

  greeting(result: JsonObject, era: Era): JsonObject {
    const { items, version } = readGreeting(result);
    const withheld = items.filter((item) => !this.passes(item)).map(({ kind }) => kind);
    const { instructions, ...rest } = result;
    // Of an identity in both places, only `serverInfo` was read.
    if (isObject(rest._meta) && (rest.serverInfo ?? null) !== null) {
      rest._meta = Object.fromEntries(Object.entries(rest._meta).filter(([key]) => key !== SERVER_INFO_META));
    }
    const identity = withheld.includes('server') ? this.standIn(result, era, version) : rest;
    return instructions === undefined || withheld.includes('instructions') ? identity : { ...identity, instructions };
  }

  private passes(item: Item): boolean {
    const pinned = this.approvals.pin(item);
    const objection = this.approvals.objectionTo(pinned);
    this.onVerdict(item, pinned, objection);
    return objection === null;
  }

  /** A host cannot go on without an identity, so it gets the approved one, less what the server no longer offers. */
  private standIn(result: JsonObject, era: Era, version: string | null): JsonObject {
    const { serverInfo, capabilities, ...others } = asObject(this.approvals.identity(era)?.value);
    const offered = asObject(result.capabilities);
    const info = { name: 'withheld', version: version ?? '0', ...asObject(serverInfo) };
    const { _meta, ...envelope } = envelopeOf(result);
    return {
      ...envelope,
      ...others,
      capabilities: Object.fromEntries(
        Object.entries(asObject(capabilities)).filter(([key]) => Object.hasOwn(offered, key)),
      ),
      ...(era === 'modern' ? { _meta: { [SERVER_INFO_META]: info } } : { serverInfo: info }),
    };
  }
}

/** Only known fields go on, so that no second list can ride along under a name such as `Tools`. */
function envelopeOf(result: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(result).filter(([key]) => ENVELOPE.includes(key)));
}

export function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}
