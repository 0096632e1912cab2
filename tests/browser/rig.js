// A browser, a folder of exported pages, and ways to wait for what a page does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test as unboundedTest } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** No test is timed: these only end the wait for something that will never happen, in milliseconds. */
const PATIENCE = 60_000;
const LONGEST_TEST = 180_000;
const EGAO = process.env.EGAO ?? fileURLToPath(new URL("../../target/debug/egao", import.meta.url));

export const test = (name, body) => unboundedTest(name, { timeout: LONGEST_TEST }, body);

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("install Chromium, or name it in CHROMIUM");
}

export class Rig {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "egao-"));

  static async start() {
    const rig = new Rig();
    rig.browser = await chromium.launch({ executablePath: findChromium(), timeout: PATIENCE });
    return rig;
  }

  async stop() {
    await this.browser.close();
    fs.rmSync(this.folder, { recursive: true });
  }

  path(name) {
    return path.join(this.folder, name);
  }

  url(name) {
    return pathToFileURL(this.path(name)).href;
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  egao(...words) {
    const env = { ...process.env, EGAO_HOME: this.path("home") };
    return execFileSync(EGAO, words, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe", timeout: PATIENCE });
  }

  /** Exports a folder that holds one program, and returns the page's address. */
  exportProgram(name, program, ...options) {
    this.write(`${name}/main.prg`, program);
    this.egao("export", name, "--html", `${name}.html`, ...options);
    return this.url(`${name}.html`);
  }

  /** A profile of its own for a test, which fails if a page throws or fetches anything. */
  async profile(test, options = {}) {
    const context = await this.browser.newContext({ viewport: { width: 1280, height: 760 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("request", (request) => {
      if (!request.isNavigationRequest()) faults.push(`fetched ${request.url()}`);
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return context;
  }

  /** Does something that downloads a file whose name has this ending, and returns where the file is. */
  async download(page, ending, action) {
    const downloading = page.waitForEvent("download", (it) => it.suggestedFilename().endsWith(ending));
    await action();
    const download = await downloading;
    const file = this.path(`downloads/${download.suggestedFilename()}`);
    await download.saveAs(file);
    return file;
  }
}

/** Opens a tab. Its `lines` gathers what egao logs, which includes the studio's notices. */
export async function open(context, url) {
  const page = await context.newPage();
  page.lines = [];
  page.on("console", (message) => page.lines.push(message.text()));
  await page.goto(url);
  return page;
}

/** Waits until `read` gives something that matches. */
export async function until(read, pattern) {
  const end = Date.now() + PATIENCE;
  let last = await read();
  while (!pattern.test(last) && Date.now() < end) {
    await new Promise((resolve) => setTimeout(resolve, 25));
    last = await read();
  }
  assert.match(String(last), pattern);
}

export const shows = (page, pattern) => until(() => page.evaluate(() => window.egao?.text() ?? ""), pattern);
export const logs = (page, pattern) => until(() => page.lines.join("\n"), pattern);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * Clicks to take the keys away from a frame. Chromium sends a key to the process that it last heard had the
 * focus, so one pressed straight after the click may go astray. The frame is told only once Chromium has heard.
 */
export async function clickAwayFrom(frame, x, y) {
  await frame.evaluate(() => {
    window.hasLostKeys = false;
    addEventListener("blur", () => (window.hasLostKeys = true), { once: true });
  });
  await frame.page().mouse.click(x, y);
  await frame.waitForFunction(() => window.hasLostKeys);
}

export async function runFrames(page, count) {
  await page.waitForFunction(() => window.egao?.frame() > 0);
  const target = (await page.evaluate(() => egao.frame())) + count;
  await page.waitForFunction((frame) => egao.frame() >= frame, target);
}

/** Waits for refreshes of the display, whether or not the game runs. */
export function refreshes(page, count) {
  return page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

/** Keeps a picture of the page, if SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** The canvas's pixels of one colour: their count, and the box around them. */
export function findColour(page, [red, green, blue]) {
  return page.evaluate((wanted) => {
    const canvas = document.querySelector("canvas");
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const found = { count: 0, left: Infinity, top: Infinity, right: 0, bottom: 0 };
    for (let at = 0; at < data.length / 4; at++) {
      if (wanted.some((value, channel) => Math.abs(data[4 * at + channel] - value) > 8)) continue;
      found.count++;
      found.left = Math.min(found.left, at % width);
      found.right = Math.max(found.right, (at % width) + 1);
      found.top = Math.min(found.top, Math.floor(at / width));
      found.bottom = Math.floor(at / width) + 1;
    }
    return { ...found, scale: canvas.clientWidth / width };
  }, [red, green, blue]);
}
