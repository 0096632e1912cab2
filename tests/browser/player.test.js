// A game's page, as its players meet it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after } from "node:test";

import { devices } from "playwright-core";

import { Rig, clickAwayFrom, findColour, logs, open, press, refreshes, runFrames, screenshot, shows, test, until } from "./rig.js";

const RED = [255, 0, 0];
const BLUE = [0, 0, 255];
const KEY_FACE = [0x23, 0x26, 0x39];

/** Shows its inputs on a red upper screen, over a blue lower one. A counts, saves and beeps. */
const INPUTS = `XSCREEN 2:DISPLAY 1:GCLS #BLUE:DISPLAY 0:GCLS #RED
IF CHKFILE("TXT:COUNT") THEN COUNT=VAL(LOAD("TXT:COUNT",0))
WHILE 1
 IF BUTTON(2) AND #A THEN INC COUNT:SAVE "TXT:COUNT",STR$(COUNT):BGMPLAY 0
 TOUCH OUT T,X,Y:STICK OUT SX,SY
 CLS:?"BUTTONS";BUTTON();" COUNT";COUNT;" STICK";SGN(SX);",";SGN(SY);" TOUCH";!!T;" ";X DIV 80;",";Y DIV 80
 VSYNC
WEND`;

const rig = await Rig.start();
after(() => rig.stop());
const inputs = rig.exportProgram("inputs", INPUTS);
const asking = rig.exportProgram("asking", 'INPUT "NAME";N$:?"HELLO ";N$;LEN(N$)');

/** Runs in the page: measures the samples that reach a running speaker. */
function listen() {
  window.loudest = 0;
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...when) {
    if (!window.ear) window.ear = this.context.createAnalyser();
    this.connect(window.ear);
    const samples = new Float32Array(window.ear.fftSize);
    window.ear.getFloatTimeDomainData(samples);
    window.loudest = Math.max(window.loudest, ...samples);
    start.apply(this, when);
  };
}

/** Presses A, and answers the dialog of the SAVE that follows. */
async function count(page, frame, total) {
  await page.keyboard.press("z");
  await until(async () => {
    await page.keyboard.press("Enter");
    return frame.evaluate(() => egao.text());
  }, new RegExp(`COUNT${total}`));
}

test("the shooter plays from a file, fills the screen, and saves a replay that passes on the desktop", async (t) => {
  rig.egao("export", "shooter", "--html", "shooter.html");
  const page = await open(await rig.profile(t), rig.url("shooter.html"));
  await runFrames(page, 60);
  await page.keyboard.press("z");
  await runFrames(page, 120);
  await screenshot(page, "shooter");

  await page.keyboard.press("Escape");
  const frame = await page.evaluate(() => egao.frame());
  await refreshes(page, 10);
  await screenshot(page, "menu");
  assert.equal(await page.evaluate(() => egao.frame()), frame);

  await press(page, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await page.waitForFunction(() => document.fullscreenElement);
  const replay = await rig.download(page, ".replay", () => press(page, "ArrowDown", "Enter"));
  assert.match(rig.egao("test", replay), /1 passed/);

  await page.keyboard.press("Escape");
  await runFrames(page, 3);
  const frameOnLeaving = await page.evaluate(() => {
    document.exitFullscreen();
    return new Promise((resolve) => addEventListener("fullscreenchange", () => resolve(egao.frame())));
  });
  await refreshes(page, 10);
  assert.equal(await page.evaluate(() => egao.frame()), frameOnLeaving);
});

test("keys, the stylus and sound work, and a save outlives a reload, a move and a new export", async (t) => {
  const context = await rig.profile(t);
  await context.addInitScript(listen);
  const page = await open(context, inputs);
  await shows(page, /BUTTONS0 COUNT0/);
  await page.keyboard.down("ArrowLeft");
  await shows(page, /BUTTONS4 /);
  await page.keyboard.up("ArrowLeft");

  const lower = await findColour(page, BLUE);
  await page.mouse.move(lower.right - 5, lower.top + 5);
  await page.mouse.down();
  await shows(page, /TOUCH1 3,0/);
  await page.mouse.up();

  await count(page, page, 1);
  await page.waitForFunction(() => window.loudest > 0.01);
  await page.reload();
  await shows(page, /COUNT1/);
  fs.renameSync(rig.path("inputs"), rig.path("moved"));
  await page.goto(rig.exportProgram("moved", `${INPUTS}\n'a later version`));
  await shows(page, /COUNT1/);
  await page.goto(rig.exportProgram("other", INPUTS));
  await shows(page, /COUNT0/);
});

test("in a sandboxed frame the game plays, sounds, and says once that it cannot save", async (t) => {
  const frameTag = '<iframe sandbox="allow-scripts" src="inputs.html" width="800" height="700"></iframe>';
  rig.write("site.html", `${frameTag}<div style="height: 3000px"></div>`);
  const context = await rig.profile(t);
  await context.addInitScript(listen);
  const page = await open(context, rig.url("site.html"));
  const frame = page.frames()[1];
  await shows(frame, /COUNT0/);
  await clickAwayFrom(page.mainFrame(), 20, 20);
  await page.keyboard.down("ArrowDown");
  await shows(frame, /BUTTONS2 /);
  await page.keyboard.up("ArrowDown");
  await count(page, frame, 1);
  await count(page, frame, 2);
  await frame.waitForFunction(() => window.loudest > 0.01);
  await screenshot(page, "frame");
  await logs(page, /cannot save/);
  await runFrames(frame, 90);
  assert.equal(page.lines.filter((line) => /cannot save|safe now/.test(line)).length, 1);
  assert.equal(await page.evaluate(() => scrollY), 0);

  await clickAwayFrom(frame, 1000, 20);
  await page.keyboard.press("ArrowDown");
  await page.waitForFunction(() => scrollY > 0);
});

test("a phone has a pad for several fingers, with diagonals, and a stylus", async (t) => {
  const context = await rig.profile(t, devices["Pixel 7"]);
  const page = await open(context, inputs);
  await runFrames(page, 3);
  const screen = await context.newCDPSession(page);
  const touch = (type, ...points) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
  const within = async (selector, across = 0.5, down = 0.5) => {
    const box = await page.locator(selector).boundingBox();
    return { x: box.x + across * box.width, y: box.y + down * box.height };
  };
  const lower = await findColour(page, BLUE);
  const stylus = { x: (lower.left + 20) * lower.scale, y: (lower.bottom - 20) * lower.scale };
  const b = await within("[data-button='0']");

  await touch("touchStart", await within("#cross", 0.8, 0.2), b, stylus);
  await shows(page, /BUTTONS41 .* TOUCH1 0,2/);
  await screenshot(page, "phone");
  await touch("touchMove", await within("#cross", 0.1, 0.5), b, stylus);
  await shows(page, /BUTTONS36 /);
  await touch("touchEnd");
  await shows(page, /BUTTONS0 .* TOUCH0/);

  await page.tap("#swap-stick");
  await touch("touchStart", await within("#cross", 0.2, 0.2));
  await shows(page, /BUTTONS0 .* STICK-1,1/);
  await touch("touchEnd");
  await page.setViewportSize({ width: 863, height: 360 });
  await runFrames(page, 3);
  await screenshot(page, "phone-sideways");
});

test("INPUT opens a field for a phone's keyboard, makes way for that, and takes what an input method composes", async (t) => {
  const context = await rig.profile(t, devices["Pixel 7"]);
  const page = await open(context, asking);
  await page.waitForFunction(() => document.activeElement.matches("textarea:read-write"));
  const method = await context.newCDPSession(page);
  await runFrames(page, 3);
  await screenshot(page, "phone-asking");
  const withOwnKeyboard = await findColour(page, KEY_FACE);
  await page.setViewportSize({ width: 412, height: 450 });
  await runFrames(page, 5);
  await until(async () => (await findColour(page, KEY_FACE)).count < withOwnKeyboard.count / 5, /true/);
  await page.keyboard.insertText("A");
  await method.send("Input.imeSetComposition", { text: "ねk", selectionStart: 2, selectionEnd: 2 });
  await screenshot(page, "phone-typing");
  await method.send("Input.insertText", { text: "ねこ" });
  await page.keyboard.press("Enter");
  await shows(page, /HELLO Aねこ3/);
  await page.waitForFunction(() => document.activeElement.readOnly);
});

test("a gamepad is heard, and a desktop shows no pad", async (t) => {
  const context = await rig.profile(t);
  await context.addInitScript(() => {
    const buttons = Array.from({ length: 17 }, (_, number) => ({ pressed: number === 0 || number === 12 }));
    navigator.getGamepads = () => [null, { buttons, axes: [1, -1, 0, 0] }];
  });
  const page = await open(context, inputs);
  await shows(page, /BUTTONS33 .* STICK1,1/);
  assert.equal(await page.locator("#cross").isVisible(), false);
});

test("pixels are whole at any pixel ratio, and a small frame cuts nothing off", async (t) => {
  const url = rig.exportProgram("stripes", "FOR X=0 TO 399 STEP 2:GLINE X,0,X,239,#RED:NEXT:WHILE 1:VSYNC:WEND");
  for (const [width, deviceScaleFactor, zoom] of [[1000, 1.25, 3], [900, 2, 4], [300, 1, 1]]) {
    const page = await open(await rig.profile(t, { viewport: { width, height: 700 }, deviceScaleFactor }), url);
    await runFrames(page, 5);
    const stripes = await findColour(page, RED);
    assert.equal(stripes.count, 200 * 240 * zoom * zoom);
    assert.equal(stripes.scale, Math.min(1 / deviceScaleFactor, width / 400));
  }
});

test("a hidden tab pauses", async (t) => {
  const page = await open(await rig.profile(t), inputs);
  await runFrames(page, 3);
  const setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    return egao.frame();
  };
  const frame = await page.evaluate(setHidden, true);
  await refreshes(page, 20);
  assert.equal(await page.evaluate(setHidden, false), frame);
  await runFrames(page, 3);
});

test("the game plays when the browser's other APIs are absent or throw", async (t) => {
  const context = await rig.profile(t);
  await context.addInitScript(() => {
    const get = () => {
      throw new Error("denied");
    };
    for (const name of ["localStorage", "sessionStorage", "AudioContext", "ResizeObserver", "matchMedia"]) {
      Object.defineProperty(window, name, { get });
    }
    Object.defineProperty(navigator, "getGamepads", { get });
    delete Element.prototype.requestFullscreen;
  });
  const page = await open(context, inputs);
  await shows(page, /COUNT0/);
  await count(page, page, 1);
});

test("a browser that is too old gets a sentence", async (t) => {
  const context = await rig.profile(t);
  await context.addInitScript(() => delete window.DecompressionStream);
  const page = await open(context, inputs);
  await page.getByText("This browser is too old").waitFor();
});

test("a title and a program stay text", async (t) => {
  const title = "</title></script><img src=x> &amp; 猫";
  rig.write("marked/cart.toml", `title = "${title}"`);
  const page = await open(await rig.profile(t), rig.exportProgram("marked", '?"</script><!--<img src=x>"'));
  await shows(page, /<\/script><!--<img src=x>/);
  assert.equal(await page.title(), title);
  assert.equal(await page.locator("img").count(), 0);
});
