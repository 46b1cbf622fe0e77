import { type Finding, isAtLeast, type Subject } from '../../model/finding.js';
import { unique } from '../../model/lists.js';
import type { Report, ServerReport } from '../../model/report.js';
import { counted, formatNumber, truncate } from '../../model/text.js';
import { createEvidence, type Evidence } from './evidence.js';
import {
  type Block,
  badge,
  code,
  joined,
  paragraph,
  quiet,
  type Section,
  sentence,
  strong,
  type Text,
} from './model.js';

/** How much of one finding is shown. A comment must leave room for the next finding. */
const DOCUMENT = { characters: 200_000, subjects: 200 };
const COMMENT = { characters: 1500, subjects: 8 };
const MAX_NAME = 200;

export function findingAnchor({ id }: Finding): string {
  return `finding-${id}`;
}

function isChange({ category, rule }: Finding): boolean {
  return category === 'drift' || rule === 'approval-needed';
}

export function changesSection(report: Report): Section {
  const changes = report.findings.filter((finding) => finding.waiver === null && isChange(finding));
  const moved = report.servers.filter(({ locked, digest }) => locked !== null && locked.digest !== digest);
  const since: Text = report.base === null ? ['the lock'] : [code(report.base)];
  const blocks = [...stepTable(moved), ...cards(changes, report)];
  if (blocks.length === 0 && report.base === null) return { id: 'changes', title: 'Changes', blocks };
  const lead = blocks.length > 0 ? 'What differs from ' : 'Nothing differs from ';
  return { id: 'changes', title: 'Changes', blocks: [paragraph(lead, ...since, '.'), ...blocks] };
}

function stepTable(servers: ServerReport[]): Block[] {
  const rows = servers.flatMap(({ name, version, tokens, locked }) =>
    locked
      ? [[[code(name)], [step(locked.version ?? '?', version ?? '?')], [tokenStep(locked.tokens.wire, tokens.wire)]]]
      : [],
  );
  const columns = [{ title: 'Server' }, { title: 'Version' }, { title: 'Tokens', numeric: true }];
  return rows.length > 0 ? [{ type: 'table', columns, rows }] : [];
}

export function step(before: string, after: string): string {
  return before === after ? after : `${before} → ${after}`;
}

export function tokenStep(before: number, after: number): string {
  const change = before === after ? '' : ` (${after > before ? '+' : '−'}${formatNumber(Math.abs(after - before))})`;
  return step(formatNumber(before), formatNumber(after)) + change;
}

export function findingsSection(report: Report): Section {
  const open = report.findings.filter((finding) => finding.waiver === null);
  const blocks = cards(
    open.filter((finding) => !isChange(finding)),
    report,
  );
  const none = paragraph(open.length > 0 ? 'None besides the changes.' : 'No open findings.');
  return { id: 'findings', title: 'Findings', blocks: blocks.length > 0 ? blocks : [none] };
}

/** Changes and findings together, in rank order and shortened. */
export function openFindingsSection(report: Report): Section {
  const evidence = createEvidence(report, COMMENT.characters);
  const open = report.findings.filter((finding) => finding.waiver === null);
  return { id: 'findings', title: 'Findings', blocks: open.map((finding) => card(finding, evidence, COMMENT)) };
}

export function waiversSection(report: Report): Section {
  const waived = report.findings.filter((finding) => finding.waiver !== null);
  const limits = report.command === 'report' ? DOCUMENT : COMMENT;
  const evidence = createEvidence(report, limits.characters);
  return { id: 'waivers', title: 'Waivers', blocks: waived.map((finding) => card(finding, evidence, limits)) };
}

/** Minor findings are folded away, so that they do not bury the rest. */
function cards(findings: Finding[], report: Report): Block[] {
  const evidence = createEvidence(report, DOCUMENT.characters);
  const isMinor = (finding: Finding): boolean => !finding.blocking && !isAtLeast(finding.severity, 'medium');
  const render = (list: Finding[]): Block[] => list.map((finding) => card(finding, evidence, DOCUMENT));
  const minor = render(findings.filter(isMinor));
  const folded: Block = { type: 'fold', title: [counted(minor.length, 'minor finding')], blocks: minor };
  return [...render(findings.filter((finding) => !isMinor(finding))), ...(minor.length > 0 ? [folded] : [])];
}

function card(finding: Finding, evidence: Evidence, limits: typeof DOCUMENT): Block {
  const { severity, waiver, location } = finding;
  const shorten = (text: string): string => truncate(text, limits.characters);
  const [advice = '', ...lines] = shorten(finding.remedy).split('\n');
  const subjects = subjectsOf(finding, limits.subjects);
  const details: Text[] = [
    [code(finding.rule)],
    [quiet(`${finding.confidence} confidence`)],
    ...(finding.blocking ? [[quiet('blocking')]] : []),
    ...(location ? [[code(`${location.file}:${location.line}`)]] : []),
    [code(finding.id)],
  ];
  const blocks: Block[] = [
    ...(subjects.length > 0 ? [paragraph(...subjects)] : []),
    ...evidence(finding),
    waiver
      ? paragraph(strong(`Waived until ${waiver.expires}:`), ' ', shorten(waiver.reason))
      : paragraph(strong('Next:'), ' ', ...sentence(advice)),
    ...(lines.length > 0 && !waiver ? [{ type: 'code' as const, text: lines.join('\n') }] : []),
    { type: 'footnote', text: joined(details, ' · ') },
  ];
  const title = [badge(severity, severity), ' ', ...sentence(shorten(finding.message))];
  return { type: 'card', id: findingAnchor(finding), tone: waiver ? 'info' : severity, title, blocks };
}

function subjectsOf({ agent, items }: Finding, limit: number): Text {
  const distinct = [...new Map(items.map((item) => [`${item.server}\n${item.kind}\n${item.name}`, item])).values()];
  const shown = joined(
    distinct.map((item, index) => subjectOf(item, distinct[index - 1])),
    ', ',
    limit,
  );
  const [pointer, ...others] = unique(items.map((item) => item.pointer));
  return [
    ...(agent === null ? [] : [quiet('agent '), code(agent), shown.length > 0 ? ' · ' : '']),
    ...shown,
    ...(pointer && others.length === 0 ? [quiet(' at '), code(truncate(pointer, MAX_NAME))] : []),
  ];
}

/** Says only what differs from the subject before it. */
function subjectOf({ server, kind, name }: Subject, previous: Subject | undefined): Text {
  const sameServer = previous?.server === server;
  const owner = sameServer ? [] : [quiet('server '), code(truncate(server, MAX_NAME)), kind === 'server' ? '' : ' '];
  if (kind === 'server') return sameServer ? [quiet('identity')] : owner;
  if (kind === 'launch' || kind === 'instructions') return [...owner, quiet(kind)];
  return [...owner, sameServer && previous.kind === kind ? '' : quiet(`${kind} `), code(truncate(name, MAX_NAME))];
}
