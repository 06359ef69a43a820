// Real Chromium, driven through playwright-core.
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** Starts $CHROMIUM, or the `chromium` on PATH. Close it with `browser.close()`. */
export function launchBrowser(args = []) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args] });
}

/**
 * Opens a URL in a fresh profile; `options` are Playwright's for a context. `errors` collects uncaught
 * exceptions and whatever the console reports as an error.
 */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}
