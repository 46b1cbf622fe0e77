import { InputError } from '../model/errors.js';
import type { Finding } from '../model/finding.js';
import { recordDigest } from '../model/record.js';
import { openRevision, type Revision } from '../store/git.js';
import { approvalFinding, changedCode, changedControlFiles } from './approval.js';
import { sortFindings } from './judge.js';
import { examine } from './pipeline.js';
import { type AuditRequest, type Interaction, UNATTENDED } from './request.js';
import type { Audit, AuditedServer, Run } from './run.js';
import { openSession, type Session } from './session.js';
import { createTarget, findTargets, type Target } from './targets.js';
import { type Trust, trustCheckout } from './trust.js';
import { openWorkspace } from './workspace.js';

/** The pipeline under `--base`: the checkout is a proposal, and only the base revision is trusted until it is approved. */
export async function auditPullRequest(request: AuditRequest, ref: string, interaction: Interaction): Promise<Audit> {
  const workspace = openWorkspace();
  const revision = openRevision(workspace.root, ref, workspace.files);
  const proposed = await openSession(workspace, request);
  const base = await openBase(proposed, revision, request);

  const touchedCode = new Set<string>();
  const session = request.approved ? proposed : { ...proposed, policy: base.policy };
  const trust = trustBase(base, revision, touchedCode);
  const run: Run = {
    request,
    session,
    interaction,
    trust: request.approved ? { ...trust, files: workspace.files, objection: () => null } : trust,
  };
  const gate = await examine(run, await findTargets(session, request));
  const review = await reviewProposal(gate, base);

  const files = [...changedControlFiles(base, proposed), ...touchedCode];
  const approval = request.approved ? [] : await approvalFinding(files, base, proposed, review);
  const agents = new Set(review.findings.filter(({ category }) => category === 'trifecta').map(({ agent }) => agent));
  const standing = gate.findings.filter(({ category, agent }) => category !== 'trifecta' || !agents.has(agent));
  const merged: Audit = {
    ...gate,
    servers: againstBase(gate, review),
    // What the proposed lock records is the reviewer's to approve, and is no drift.
    findings: sortFindings([...approval, ...review.findings.map(asRecorded), ...standing]),
  };
  if (!request.onlyNew) return merged;
  return onlyNew(merged, base, new Set([...approval, ...review.findings].map(({ digest }) => digest)));
}

async function openBase(
  { workspace, policyPath }: Session,
  { files }: Revision,
  request: AuditRequest,
): Promise<Session> {
  // A request that adds the policy is judged by the default one.
  const isNewPolicy = workspace.files.read(policyPath) !== null && files.read(policyPath) === null;
  const isPreset = request.policy !== undefined && !policyPath.endsWith(request.policy.replace(/^.*[\\/]/, ''));
  return openSession({ ...workspace, files }, isNewPolicy && !isPreset ? { ...request, policy: 'default' } : request);
}

function trustBase(base: Session, revision: Revision, touchedCode: Set<string>): Trust {
  const record: Trust['record'] = ({ scope, locked, lockName }) =>
    base.lockfile(scope).servers.get(locked?.name ?? lockName) ?? null;
  let changedPaths: string[] | undefined;
  return {
    record,
    files: revision.files,
    objection(target, code): string | null {
      const approved = record(target);
      if (approved === null || target.locked === null || recordDigest(approved) !== recordDigest(target.locked)) {
        return 'its entry in the lock awaits approval';
      }
      changedPaths ??= revision.changedPaths();
      const changed = changedCode(code, changedPaths);
      for (const path of changed) touchedCode.add(path);
      return changed.length > 0 ? 'its code in the checkout awaits approval' : null;
    },
  };
}

/** Compares the base's lock with the proposed one, starting nothing. */
function reviewProposal({ run, found }: Audit, base: Session): Promise<Audit> {
  const targets = found.lockScopes.flatMap((scope) => {
    const before = base.lockfile(scope).servers;
    const after = run.session.lockfile(scope);
    const proposed = found.targets.flatMap((target): Target[] => {
      const record = target.locked;
      if (target.scope !== scope || record === null) return [];
      const location = after.locate(record.name) ?? { file: after.label, line: 1 };
      const saved = { record, location, isRecord: true, isPartial: false, remarks: [] };
      return [{ ...target, saved, locked: before.get(record.name) ?? null }];
    });
    const removed = [...before.values()].filter(({ name }) => !after.servers.has(name));
    return [...proposed, ...removed.map((locked) => createTarget(locked.name, scope, { locked }))];
  });
  const request: AuditRequest = {
    ...run.request,
    command: 'diff',
    reach: 'locked',
    to: run.session.lockPath('project'),
  };
  const hadLock = found.lockScopes.every((scope) => base.lockfile(scope).text !== null);
  return examine({ ...run, request, interaction: UNATTENDED }, { ...found, targets, configProblems: [] }, hadLock);
}

function asRecorded(finding: Finding): Finding {
  return finding.category === 'drift' ? { ...finding, blocking: false } : finding;
}

/** The servers as the report shows them: compared with the base, not with the proposed lock. */
function againstBase(gate: Audit, review: Audit): AuditedServer[] {
  const reviewed = new Map(review.servers.map((server) => [server.facts.name, server]));
  const shown = gate.servers.map((server) => {
    const { locked = null, lockedTools = [] } = reviewed.get(server.facts.name)?.facts ?? {};
    reviewed.delete(server.facts.name);
    return { ...server, facts: { ...server.facts, locked, lockedTools } };
  });
  return [...shown, ...reviewed.values()];
}

/** Lets only what the request introduces decide: what its files show and the base's did not, and the servers it changes. */
async function onlyNew(audit: Audit, base: Session, ofProposal: Set<string>): Promise<Audit> {
  const before = await blockingOffline(base, audit.run.request).catch((error: unknown) => {
    // The request may add the config that the command names, or mend a broken one.
    if (error instanceof InputError) return new Set<string>();
    throw error;
  });
  const after = await blockingOffline(audit.run.session, audit.run.request);
  const isTouched = ({ target, facts }: AuditedServer): boolean =>
    target.locked === null || facts.locked === null || recordDigest(target.locked) !== recordDigest(facts.locked);
  const touched = new Set(audit.servers.filter(isTouched).map(({ facts }) => facts.name));
  const isNew = ({ digest, items }: Finding): boolean =>
    ofProposal.has(digest) ||
    (!before.has(digest) && (after.has(digest) || items.some(({ server }) => touched.has(server))));
  return {
    ...audit,
    servers: audit.servers.map((server) => ({ ...server, isExcused: !touched.has(server.facts.name) })),
    findings: audit.findings.map((finding) => (isNew(finding) ? finding : { ...finding, blocking: false })),
  };
}

async function blockingOffline(session: Session, original: AuditRequest): Promise<Set<string>> {
  const request: AuditRequest = { ...original, reach: 'locked', base: undefined };
  const run = { request, session, trust: trustCheckout(session, request), interaction: UNATTENDED };
  const { findings } = await examine(run, await findTargets(session, request));
  return new Set(findings.filter(({ blocking }) => blocking).map(({ digest }) => digest));
}
