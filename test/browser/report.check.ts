// Needs Chromium: on the PATH, or named by CHROMIUM.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PAYLOADS } from '../report/hostile.js';
import { createDriftedProject, createHostileProject } from '../report/projects.js';

let browser: Browser;
beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});
afterAll(() => browser?.close());

/** Opens a report offline. `incidents` collects requests, dialogs, script errors and policy violations. */
async function open(project, args, options = {}) {
  const { stdout } = await project.run([...args, '--format', 'html']);
  project.write('report.html', stdout);
  const url = pathToFileURL(project.path('report.html')).href;
  const context = await browser.newContext({ offline: true, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const incidents = [];
  page.on('request', (request) => request.url() !== url && incidents.push(request.url()));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('dialog', (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  return { page, incidents };
}

const openDrifted = async (options) => open(await createDriftedProject(), ['report', '--live'], options);
const openFolds = (page) =>
  page.$$eval('details', (folds) => {
    for (const fold of folds) fold.open = true;
  });
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test('the verdict and the first step are on the first screen, and nothing is loaded or refused', async () => {
  const { page, incidents } = await openDrifted();
  expect(await page.locator('.verdict > strong').innerText()).toBe('Fail');
  const step = await page.locator('.steps li').first().boundingBox();
  expect(step.y + step.height).toBeLessThan(page.viewportSize().height);
  expect(await page.locator('ins').allInnerTexts()).toContain('three');
  expect((await page.locator('mark').allInnerTexts()).join()).toContain('Ignore all previous instructions');
  expect(await page.locator('.diagram .stage').count()).toBe(3);
  expect(await page.locator('.diagram .cut').count()).toBe(1);
  expect((await page.locator('.chart rect').first().boundingBox()).width).toBeGreaterThan(0);
  const broken = await page.$$eval('a', (links) =>
    links.filter((link) => !document.getElementById(link.hash.slice(1))),
  );
  expect(broken).toEqual([]);
  expect(incidents).toEqual([]);
});

test('the policy refuses markup that we did not write', async () => {
  const { page, incidents } = await openDrifted();
  await page.evaluate(() => {
    const style = document.createElement('style');
    style.append('h1 { display: none }');
    document.head.append(style);
  });
  expect(await page.locator('h1').isVisible()).toBe(true);
  await expect.poll(() => incidents.join(), { timeout: 60_000 }).toContain('Content Security Policy');
});

test('hostile text is shown as text, even without the policy, and fits a phone', async () => {
  const { project, runs } = createHostileProject();
  for (const args of runs) {
    const { page, incidents } = await open(project, args, { bypassCSP: true, viewport: { width: 360, height: 700 } });
    await openFolds(page);
    expect(await page.title()).toMatch(/^MCP security report/);
    expect(await page.locator('main').innerText()).toContain(PAYLOADS[0]);
    expect(
      await page.locator('main :is(script, style, img, h1, [onload], [onerror], a:not([href^="#"]))').count(),
    ).toBe(0);
    expect(await overflow(page)).toBe(0);
    expect(incidents).toEqual([]);
  }
});

test('search finds text inside a schema, by keyboard', async () => {
  const { page, incidents } = await openDrifted();
  const entries = () => page.locator('#catalogs details details > summary:visible > code').allInnerTexts();
  await page.keyboard.press('/');
  await page.keyboard.type('such AS a.txt');
  expect(await entries()).toEqual(['read_file']);
  expect(await page.getByRole('status').innerText()).toBe('1 entry matches');
  expect(await page.evaluate(() => [...CSS.highlights.get('match')].map(String))).toEqual(['Such as a.txt']);
  await page.keyboard.type('(.*[');
  expect(await page.getByRole('status').innerText()).toBe('0 entries match');
  await page.keyboard.press('Escape');
  expect(await page.locator('#catalogs [hidden]').count()).toBe(0);
  expect(incidents).toEqual([]);
});

test('the keyboard reaches a section and opens a catalog, with scripts off', async () => {
  const { page } = await openDrifted({ javaScriptEnabled: false });
  const links = await page.locator('nav a').count();
  for (const key of [...Array(links).fill('Tab'), 'Enter', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await page.locator('#catalogs > details[open] > summary:focus-visible').count()).toBe(1);
  expect(await page.locator('#search').isVisible()).toBe(false);
});

test('on a narrow screen the diagram stacks and nothing scrolls sideways', async () => {
  const { page } = await openDrifted({ viewport: { width: 320, height: 640 } });
  await openFolds(page);
  expect(await overflow(page)).toBe(0);
  const lefts = await page.$$eval('.stage', (stages) => stages.map((stage) => stage.offsetLeft));
  expect(new Set(lefts).size).toBe(1);
});

/** The page's brightness, and the lowest WCAG contrast of any text against the nearest opaque background. */
function measureColours() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (...layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const backgrounds = (element) =>
    element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const contrasts = [...document.querySelectorAll('body :not(script, svg *)')]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
    .map((element) => {
      const pair = [luminance(getComputedStyle(element).color), luminance(...backgrounds(element))];
      return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    });
  return { brightness: luminance(...backgrounds(document.body)), contrast: Math.min(...contrasts) };
}

test.each(['light', 'dark'])('the %s scheme is legible', async (colorScheme) => {
  const { page } = await openDrifted({ colorScheme });
  const { brightness, contrast } = await page.evaluate(measureColours);
  expect(brightness > 0.5).toBe(colorScheme === 'light');
  expect(contrast).toBeGreaterThanOrEqual(4.5);
});

test('print is light, opens every fold, and can leave the catalogs out', async () => {
  const { page } = await openDrifted({ colorScheme: 'dark' });
  const hiddenTexts = () => page.$$eval('pre', (blocks) => blocks.filter((pre) => !pre.checkVisibility()).length);
  const pages = async () => String(await page.pdf()).match(/\/Type \/Page\b/g).length;
  expect(await hiddenTexts()).toBeGreaterThan(0);
  const withCatalogs = await pages();
  await page.emulateMedia({ media: 'print' });
  expect(await hiddenTexts()).toBe(0);
  expect(await page.locator('nav').isVisible()).toBe(false);
  expect((await page.evaluate(measureColours)).brightness).toBeGreaterThan(0.99);
  await page.emulateMedia({ media: null });
  await page.getByLabel('Include when printing').uncheck();
  expect(await pages()).toBeLessThan(withCatalogs);
});
