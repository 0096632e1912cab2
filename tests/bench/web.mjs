// The shooter's page in Chromium: its size, the time to its first frame, and its rate on a slow CPU.
import fs from "node:fs";
import os from "node:os";

import { Rig, open, runFrames } from "../browser/rig.js";

const STARTS = 7;
/** Chromium builds a new window's own toolbars within this many milliseconds. */
const WINDOW_START_TIME = 1500;
const SECONDS = 10;
const SLOWDOWN = 4;

const rig = await Rig.start();
rig.egao("export", "shooter", "--html", "shooter.html");
const url = rig.url("shooter.html");
console.log(`web: the shooter's page has ${(fs.statSync(rig.path("shooter.html")).size / 1e6).toFixed(2)} MB`);

/** Opens the page in a new window with empty caches, after leaving that window alone for a while. */
async function timeFirstFrame(rest) {
  const context = await rig.browser.newContext();
  // The refresh after the one that drew the first frame comes when that frame has been shown.
  await context.addInitScript(() => {
    const look = () => {
      if (window.egao?.frame() > 0) requestAnimationFrame(() => (window.shownAt = performance.now()));
      else requestAnimationFrame(look);
    };
    look();
  });
  const page = await context.newPage();
  await page.waitForTimeout(rest);
  await page.goto(url);
  const shownAt = await (await page.waitForFunction(() => window.shownAt)).jsonValue();
  await context.close();
  return shownAt;
}

for (const [where, rest] of [
  ["in an open window", WINDOW_START_TIME],
  ["in a window that is still opening", 0],
]) {
  const starts = [];
  for (let run = 0; run < STARTS; run++) starts.push(await timeFirstFrame(rest));
  starts.sort((a, b) => a - b);
  const [best, median, worst] = [0, STARTS >> 1, STARTS - 1].map((at) => starts[at].toFixed(0));
  console.log(`web: first frame ${where}: best ${best} ms, median ${median} ms, worst ${worst} ms`);
}

const context = await rig.browser.newContext({ viewport: { width: 1280, height: 720 } });
const page = await open(context, url);
await runFrames(page, 60);
await page.keyboard.down("z");
await runFrames(page, 180);
await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
const rates = await page.evaluate(async (seconds) => {
  const start = performance.now();
  const first = egao.frame();
  let pictures = 0;
  while (performance.now() < start + 1000 * seconds) {
    const before = egao.frame();
    await new Promise(requestAnimationFrame);
    if (egao.frame() !== before) pictures++;
  }
  const elapsed = (performance.now() - start) / 1000;
  return { frames: (egao.frame() - first) / elapsed, pictures: pictures / elapsed };
}, SECONDS);
console.log(
  `web: with the CPU ${SLOWDOWN} times slower, ${rates.frames.toFixed(1)} frames run and ${rates.pictures.toFixed(1)} are drawn each second`,
);
console.log(`web: the load average was ${os.loadavg()[0].toFixed(1)}`);
await rig.stop();
