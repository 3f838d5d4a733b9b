// What holds for every screen. SHORTLINK_SCREENSHOTS=DIR keeps pictures of those that are inspected.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { eventually } from './server.js';

const folder = process.env.SHORTLINK_SCREENSHOTS;

/** Checks that the page has loaded and fits a desktop and a phone, and leaves it at the desktop's size. */
export async function inspect({ page }, name) {
  await eventually(() => page.locator('.loading, [aria-busy], .state[role="alert"]').count(), 0);
  for (const [width, height] of [
    [360, 740],
    [1280, 800],
  ]) {
    await page.setViewportSize({ width, height });
    const overflows = () =>
      [document.documentElement, ...document.querySelectorAll('dialog')].some(
        (box) => box.scrollWidth > box.clientWidth,
      );
    await eventually(
      async () => `${name} at ${width} overflows: ${await page.evaluate(overflows)}`,
      `${name} at ${width} overflows: false`,
    );
    if (folder) {
      await page.screenshot({
        path: join(folder, `${name}-${width}.png`),
        fullPage: !(await page.locator('dialog').count()),
      });
    }
  }
  const nameless = await page
    .locator('input, select, button, a')
    .evaluateAll((controls) =>
      controls
        .filter((c) => !c.labels?.length && !c.ariaLabel && !c.matches(':is(a, button):not(:empty, .square)'))
        .map((c) => c.outerHTML),
    );
  assert.deepEqual(nameless, [], `${name} has controls without a name`);
}
