import { approvedVersion } from '../checks/drift/match.js';
import { createItem, type Era, eraOf, type Item, itemKey, LISTS, type ListKind, unionOf } from '../model/catalog.js';
import { groupBy } from '../model/lists.js';
import { matchesAny } from '../model/pattern.js';
import type { ServerPolicy } from '../model/policy.js';
import type { ServerRecord } from '../model/record.js';
import type { Objection } from '../model/sighting.js';

/** What the lock and the policy let a server show. An item of any approved variant passes. */
export class Approvals {
  private readonly byKey: Map<string, Item[]>;

  /** `pin` turns what the server sent into the form that the lock holds. */
  constructor(
    private readonly record: ServerRecord,
    private readonly policy: ServerPolicy,
    readonly pin: (item: Item) => Item,
  ) {
    this.byKey = groupBy(unionOf(record.catalogs.map(({ items }) => items)), itemKey);
  }

  covers(kind: ListKind): boolean {
    return kind !== 'resource' || this.policy.resources === 'pin';
  }

  objectionTo(pinned: Item): Objection | null {
    const namesakes = this.byKey.get(itemKey(pinned));
    if (namesakes === undefined) return 'new';
    if (approvedVersion(pinned, namesakes, this.policy.volatile) === null) return 'changed';
    return this.isAllowed(pinned) ? null : 'not-allowed';
  }

  /** What can be said against a name without seeing its definition. */
  objectionToName(kind: ListKind, name: string): Objection | null {
    const pinned = this.pin(createItem(kind, { [LISTS[kind].identity]: name }));
    if (!this.byKey.has(itemKey(pinned))) return 'new';
    return this.isAllowed(pinned) ? null : 'not-allowed';
  }

  /** The approved identity, to stand in for one that changed. */
  identity(era: Era): Item | undefined {
    const { catalogs } = this.record;
    const catalog = catalogs.find(({ protocols }) => protocols.some((each) => eraOf(each) === era)) ?? catalogs[0];
    return catalog?.items.find(({ kind }) => kind === 'server');
  }

  private isAllowed({ kind, name }: Item): boolean {
    return kind !== 'tool' || this.policy.tools === null || matchesAny(name, this.policy.tools);
  }
}
