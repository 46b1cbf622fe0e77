import { type Item, stringField } from '../../model/catalog.js';
import { isObject } from '../../model/json.js';
import { type Term, termsIn, wordsOf } from './lexicon.js';
import type { Profile } from './profile.js';
import { type Audience, DOMAINS, type Domain } from './vocabulary/domains.js';

/** What a tool's words mean on its server: `get_page` reads a wiki on one and the open web on another. */
export interface Context {
  /** Null where the catalog gives no hint. */
  audience: Audience | null;
  /** The strongest domain of that audience. */
  domain: Domain | null;
  /** Whether the server has tools that change things, and so acts for an account. */
  keepsState: boolean;
  isAbout(domain: Domain): boolean;
}

type Weights = Map<Domain, number>;

const AUDIENCES: Audience[] = ['own', 'published', 'reference'];
/** How much a word says, by where it stands. */
const PLACE = { name: 1, summary: 0.8, parameter: 0.5, details: 0.4, greeting: 0.3 };
/** How much a tool's own words count beside the average of its server's. */
const OWN_SHARE = 0.5;
/** What can be created, changed and deleted is someone's own. */
const STATE_BONUS = 0.35;
const NOTICEABLE = 0.2;
const CLEAR = 0.45;
const LONGEST_GREETING = 300;

/** The context of each tool, from the whole catalog and nothing else. */
export function contextsOf(profiles: Profile[], items: Item[]): Context[] {
  const weights = profiles.map(weigh);
  const greeting = weighGreeting(items);
  const server: Weights = new Map(greeting);
  const audiences = { own: 0, published: 0, reference: 0 };
  for (const audience of AUDIENCES) audiences[audience] = strongest(greeting, audience).weight;
  for (const tool of weights) {
    for (const [domain, weight] of tool) server.set(domain, (server.get(domain) ?? 0) + weight / weights.length);
    for (const audience of AUDIENCES) audiences[audience] += strongest(tool, audience).weight / weights.length;
  }
  const changing = profiles.filter(changesState).length;
  const keepsState = changing > 0;
  audiences.own += STATE_BONUS * Math.min(1, (changing * 5) / profiles.length);

  return weights.map((tool) => {
    const blended: Weights = new Map(server);
    for (const [domain, weight] of tool) blended.set(domain, (server.get(domain) ?? 0) + OWN_SHARE * weight);
    const score = (audience: Audience): number => audiences[audience] + OWN_SHARE * strongest(tool, audience).weight;
    const best = AUDIENCES.reduce((a, b) => (score(b) > score(a) ? b : a));
    const audience = score(best) >= NOTICEABLE ? best : null;
    return {
      audience,
      domain: audience && strongest(blended, audience).domain,
      keepsState,
      isAbout: (domain) => (blended.get(domain) ?? 0) >= CLEAR,
    };
  });
}

function changesState({ actions, parameters }: Profile): boolean {
  const verb = actions.get('write') ?? actions.get('control');
  return verb !== undefined && parameters.length > 0 && STATE_VERBS.has(verb);
}

const STATE_VERBS = new Set(
  'create update delete remove edit insert upsert save store write append modify archive rename cancel crea aggiorna elimina modifica salva 创建 更新 删除 修改 保存 新增'.split(
    ' ',
  ),
);

function weigh({ name, summary, details, parameters }: Profile): Weights {
  const weights: Weights = new Map();
  raise(weights, name, PLACE.name);
  raise(weights, summary, PLACE.summary);
  raise(weights, details, PLACE.details);
  for (const { terms, isTopLevel } of parameters) if (isTopLevel) raise(weights, terms, PLACE.parameter);
  return weights;
}

function weighGreeting(items: Item[]): Weights {
  const weights: Weights = new Map();
  for (const { kind, value } of items) {
    const text =
      kind === 'server' && isObject(value) ? stringField(value.serverInfo, 'name') : kind === 'instructions' && value;
    if (typeof text !== 'string') continue;
    raise(
      weights,
      termsIn(wordsOf(text.slice(0, LONGEST_GREETING))).map(({ term }) => term),
      PLACE.greeting,
    );
  }
  return weights;
}

function raise(weights: Weights, terms: Term[], place: number): void {
  for (const { domains } of terms) {
    for (const { domain, weight } of domains) weights.set(domain, Math.max(weights.get(domain) ?? 0, weight * place));
  }
}

function strongest(weights: Weights, audience: Audience): { domain: Domain | null; weight: number } {
  const best = { domain: null as Domain | null, weight: 0 };
  for (const [domain, weight] of weights) {
    if (DOMAINS[domain].audience !== audience || weight <= best.weight) continue;
    best.domain = domain;
    best.weight = weight;
  }
  return best;
}

/** Completes a piece of evidence, as in "reads (list) on a server for a database". */
export function onServer({ domain }: Context): string {
  return `on a server for ${domain === null ? 'data that it also changes' : DOMAINS[domain].title}`;
}
