import { type CodeFacts, type CodePin, type FrozenTree, movesBetween, releasesOf } from '../model/code.js';
import type { Digest } from '../model/digest.js';
import { canonicalJson } from '../model/json.js';
import { policyFor } from '../model/policy.js';
import { kindOf, portableName } from './disk.js';
import { readLockedTree, treePin } from './frozen.js';
import { digestsOf, entryOf, furtherScripts, pinEntry } from './local.js';
import { type Machine, managerFor, NEEDS_LEAVE, type Resolution, withJob } from './manager.js';
import { bridgeOf, delegation, type Recognised, recognise } from './recognise.js';
import type { CodeRequest } from './request.js';
import { registriesOf, settingsDigests } from './settings.js';
import { findShadow, isTag } from './shadow.js';
import type { PackageTarget, ScriptTarget } from './target.js';

type Findings = Partial<CodeFacts>;

export const NO_CODE: CodeFacts = {
  pin: null,
  changed: false,
  error: null,
  withheld: null,
  awaitsConsent: false,
  enforcement: 'floating',
  unpinnable: null,
  bridge: null,
  shadow: null,
  tampered: null,
  tree: null,
  lockedTree: null,
  hostTree: null,
  notes: null,
  advisories: [],
};

/** Finds out which code a stdio launch runs, and runs none of it. It throws if a registry or a file fails. */
export async function inspect(request: CodeRequest, machine: Machine): Promise<CodeFacts> {
  const { resolved, written, locked, workspace } = request;
  const launch = recognise(resolved, workspace.root);
  const address = bridgeOf(resolved, workspace.root);
  const bridge = address !== null && URL.canParse(address) ? new URL(address).origin : null;
  if (policyFor(request.policy, request.name).firstParty) return { ...NO_CODE, bridge, enforcement: 'pinned' };

  const facts = { ...NO_CODE, bridge, ...(await inspectTarget(request, launch, machine)) };
  const behind = bridgeOf(written, workspace.root);
  const pin = facts.pin === null || behind === null ? facts.pin : { ...facts.pin, bridge: behind };
  const differs = facts.tampered !== null || canonicalJson(pin) !== canonicalJson(locked);
  return { ...facts, pin, changed: differs };
}

function inspectTarget(
  request: CodeRequest,
  { invocation, target }: Recognised,
  machine: Machine,
): Findings | Promise<Findings> {
  switch (target.kind) {
    case 'opaque':
      return { unpinnable: { reason: target.reason, downloads: target.downloads } };
    case 'image':
      if (target.digest === null) return { pin: { kind: 'image', name: target.name } };
      return { pin: { kind: 'image', name: target.name, integrity: target.digest }, enforcement: 'pinned' };
    case 'script':
      return inspectScript(request, { invocation, target });
    case 'package':
      return inspectPackage(request, { invocation, target }, machine);
  }
}

function inspectScript(request: CodeRequest, launch: Recognised<ScriptTarget>): Findings {
  const entry = entryOf(launch);
  if (entry === null) return absent(request, 'no script file was found for it');
  const pin = pinEntry(entry, launch.target.executed, request.workspace.root);
  if (pin === null)
    return { unpinnable: { reason: 'it is a program that differs from machine to machine', downloads: false } };
  return { pin: { ...pin, ...namedScripts(request, launch) }, enforcement: 'pinned' };
}

/** Local code that is not built or installed here has not changed for that. */
function absent({ locked, mode }: CodeRequest, reason: string): Findings {
  if ((locked?.kind !== 'script' && locked?.kind !== 'installed') || mode === 'lock' || mode === 'refresh') {
    return { unpinnable: { reason, downloads: false } };
  }
  const error = mode === 'offline' ? null : `${locked.name} is not here; install or build it first`;
  return { pin: locked, enforcement: 'pinned', error };
}

function namedScripts({ workspace, locked, mode }: CodeRequest, launch: Recognised): Pick<CodePin, 'scripts'> {
  const paths = furtherScripts(launch);
  const unbuilt = mode === 'offline' && paths.every((path) => kindOf(path) === null);
  return unlessEmpty('scripts', unbuilt ? (locked?.scripts ?? {}) : digestsOf(paths, workspace.root));
}

function unlessEmpty(
  field: 'scripts' | 'settings',
  digests: Record<string, Digest>,
): Pick<CodePin, 'scripts' | 'settings'> {
  return Object.keys(digests).length === 0 ? {} : { [field]: digests };
}

async function inspectPackage(
  request: CodeRequest,
  launch: Recognised<PackageTarget>,
  machine: Machine,
): Promise<Findings> {
  const { locked, mode, workspace } = request;
  const { target } = launch;
  const [spec] = target.specs;
  const local = { ...namedScripts(request, launch), ...unlessEmpty('settings', settingsDigests(launch, workspace)) };
  const delegated = delegation(launch);
  const stored = readLockedTree(locked, request.folder, request.trusted);
  const lockedTree = typeof stored === 'string' ? null : stored;
  const common: Findings = {
    enforcement: target.specs.every(({ exact }) => exact) ? 'pinned' : 'floating',
    unpinnable: delegated === null ? null : { reason: delegated, downloads: true },
    tampered: typeof stored === 'string' ? stored : null,
    lockedTree,
  };
  const shadowed = async (tagged: string | undefined): Promise<Findings | null> => {
    const shadow = await findShadow(launch, tagged);
    const pin = shadow && pinEntry(shadow.entry, false, workspace.root);
    if (shadow === null || pin === null) return null;
    const place = shadow.declared ? null : portableName(workspace.root, shadow.entry);
    return {
      ...common,
      pin: { ...pin, ...local },
      shadow: place,
      enforcement: isTag(spec.selector) ? 'floating' : 'pinned',
    };
  };

  const {
    scripts: _,
    settings: lockedSettings = {},
    ...lockedPackage
  } = locked ?? { kind: target.ecosystem, name: spec.name ?? spec.request };
  const asLocked: Findings = { ...common, pin: { ...lockedPackage, ...local }, tree: lockedTree };
  const settingsChanged = locked !== null && canonicalJson(lockedSettings) !== canonicalJson(local.settings ?? {});
  const staysLocal = mode === 'offline' || (mode === 'verify' && (settingsChanged || common.tampered !== null));
  const early = await shadowed(staysLocal || target.installedOnly ? locked?.version : undefined);
  if (early !== null) return early;
  if (target.installedOnly) return absent(request, `${spec.name} is not installed in this project`);
  if (staysLocal) return locked === null ? common : asLocked;

  const registries = registriesOf(launch, workspace);
  const consented = request.consented === true;
  const scripts = policyFor(request.policy, request.name).installScripts && mode !== 'verify';
  const needsConsent =
    registries.chosen ||
    target.specs.some(({ source }) => source !== 'registry') ||
    (scripts && target.ecosystem === 'pypi');
  const manager = await managerFor(target);
  const today =
    needsConsent && !consented
      ? null
      : await withJob(machine, { target, registries, consented, scripts }, manager.resolve);
  if (today === null) {
    const unresolved = { kind: target.ecosystem, name: spec.name ?? spec.request, ...local };
    return { ...asLocked, awaitsConsent: true, ...(mode !== 'verify' && { pin: unresolved, tree: null }) };
  }
  const late = isTag(spec.selector) ? await shadowed(today.releases[0]?.version) : null;
  if (late !== null) return late;
  const found = fromResolution(request, target, today, lockedTree);
  return { ...common, ...found, pin: { ...found.pin, ...local } };
}

function fromResolution(
  { name, locked, mode }: CodeRequest,
  { ecosystem }: PackageTarget,
  { releases, tree, notes }: Resolution,
  lockedTree: FrozenTree | null,
): Findings & { pin: CodePin } {
  const [own = { name }, ...others] = releases;
  if (tree === null && mode !== 'verify') throw new Error(`${own.name} has to be built from source. ${NEEDS_LEAVE}`);
  const was = locked?.kind === ecosystem ? releasesOf(locked) : [];
  // What has to be built shows no bytes before it is: its version or commit stands for it, and its hashes bind the install.
  const isSame =
    was.length === releases.length &&
    releases.every(({ version, commit, integrity }, at) => {
      const before = was[at];
      return (
        version === before?.version &&
        commit === before?.commit &&
        (integrity === undefined || integrity === before?.integrity)
      );
    }) &&
    (tree === null || mode === 'verify' || requestOf(tree) === requestOf(lockedTree));
  if (isSame && locked !== null && lockedTree !== null) {
    const hasMoved = tree !== null && movesBetween(lockedTree.dependencies, tree.dependencies).length > 0;
    const { scripts, settings, bridge, ...kept } = locked;
    if (mode !== 'refresh' || !hasMoved)
      return { pin: kept, tree: lockedTree, hostTree: hasMoved ? tree : null, notes };
  }
  const frozen = tree === null ? {} : { tree: treePin(name, ecosystem, tree) };
  return { pin: { kind: ecosystem, ...own, ...(others.length > 0 && { with: others }), ...frozen }, tree, notes };
}

/** A Python list begins with what it was resolved for, extras and interpreter included. */
function requestOf(tree: FrozenTree | null): string | undefined {
  return /^# requires: .*/.exec(tree?.text ?? '')?.[0];
}
