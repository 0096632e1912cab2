// The whole console in a page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after } from "node:test";

import { Rig, logs, open, press, refreshes, runFrames, screenshot, shows, test, until } from "./rig.js";

const COUNTER = `WHILE 1
 IF BUTTON(2) AND #A THEN INC PRESSES
 CLS:?"PRESSES";PRESSES;" ";WORD$():VSYNC
WEND
DEF WORD$()
 RETURN "FIRST"
END`;
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

const rig = await Rig.start();
after(() => rig.stop());
rig.egao("export", "--html", "console.html");
const CONSOLE = rig.url("console.html");

/** Drops a file or a folder of the rig's, as a file manager would. */
async function dropPath(page, name) {
  await page.locator("#toolbar").waitFor();
  const mouse = await page.context().newCDPSession(page);
  const data = { items: [], files: [rig.path(name)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await mouse.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
}

async function drop(page, name, content) {
  rig.write(`dropped/${name}`, content);
  await dropPath(page, `dropped/${name}`);
}

async function openCounter(context) {
  const page = await open(context, CONSOLE);
  await drop(page, "counter.prg", COUNTER);
  await shows(page, /PRESSES0 FIRST/);
  return page;
}

/** Opens the editor at the end of the string that the counter shows. */
async function editWord(page) {
  await press(page, "F2", "Control+End", "ArrowUp", "End", "ArrowLeft");
  await page.waitForFunction(() => document.activeElement.matches("textarea:read-write"));
}

const storedPaths = (page) => page.evaluate(() => Object.keys(localStorage).sort().join("\n"));
const warnsOnClosing = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

async function copyLink(page, button) {
  await page.click(button);
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await until(read, /#cart1=/);
  return read();
}

test("an edit changes the running game, and is there after a reload", async (t) => {
  const context = await rig.profile(t, CLIPBOARD);
  const page = await openCounter(context);
  await press(page, "z");
  await shows(page, /PRESSES1/);
  await editWord(page);
  await page.keyboard.type(" (x)");
  const method = await context.newCDPSession(page);
  await method.send("Input.imeSetComposition", { text: "ねk", selectionStart: 2, selectionEnd: 2 });
  await screenshot(page, "console-composing");
  await method.send("Input.insertText", { text: "ねこ" });
  await press(page, "Shift+ArrowLeft", "Control+c", "ArrowRight");
  await until(() => page.evaluate(() => navigator.clipboard.readText()), /^こ$/);
  await press(page, "Control+v");
  assert.equal(await warnsOnClosing(page), true);
  await press(page, "Control+s");
  await shows(page, /PRESSES1 FIRST \(x\)ねここ/);
  assert.equal(await warnsOnClosing(page), false);

  await page.reload();
  await shows(page, /PRESSES0 FIRST \(x\)ねここ/);
});

test("a bundled cart opens from the shelf, and its first save makes a project", async (t) => {
  const page = await open(await rig.profile(t, { deviceScaleFactor: 2 }), CONSOLE);
  await page.locator("#toolbar").waitFor();
  await refreshes(page, 30);
  await screenshot(page, "shelf");
  await press(page, "Enter");
  await runFrames(page, 30);
  await press(page, "F2", "Control+s");
  await logs(page, /Made a copy in/);
  await screenshot(page, "console");
  assert.match(await storedPaths(page), /projects\/.*\.prg/);

  page.on("dialog", (dialog) => dialog.accept());
  await page.click("#delete-project");
  assert.doesNotMatch(await storedPaths(page), /projects/);
});

test("an unsaved draft outlives a reload", async (t) => {
  const page = await openCounter(await rig.profile(t));
  await editWord(page);
  await page.keyboard.type(" DRAFT");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await logs(page, /unsaved edits to counter.prg are back/);
  await press(page, "Control+s");
  await shows(page, /FIRST DRAFT/);
});

test("two tabs keep each other's work", async (t) => {
  const context = await rig.profile(t);
  const one = await openCounter(context);
  await editWord(one);
  await one.keyboard.type(" ONE");
  await until(() => storedPaths(one), /recovery/);

  const two = await open(context, CONSOLE);
  await until(() => storedPaths(two), /#.*recovery/);
  await drop(two, "counter.prg", COUNTER);
  await shows(two, /PRESSES0 FIRST/);
  await editWord(two);
  await two.keyboard.type(" TWO");
  await press(two, "Control+s");
  await shows(two, /FIRST TWO/);

  await logs(one, /Both are kept/);
  await press(one, "Control+s");
  await logs(one, /kept as counter\/counter.prg.bak/);
  await shows(two, /FIRST ONE/);
});

test("a project that another tab deletes comes back for unsaved edits, and otherwise closes", async (t) => {
  const context = await rig.profile(t);
  context.on("dialog", (dialog) => dialog.accept());
  const one = await openCounter(context);
  await editWord(one);
  await one.keyboard.type(" KEPT");
  await until(() => storedPaths(one), /recovery/);
  const two = await open(context, CONSOLE);
  await until(() => storedPaths(two), /#.*recovery/);
  await drop(two, "counter.prg", COUNTER);
  await shows(two, /PRESSES0 FIRST/);
  await two.click("#delete-project");
  await logs(one, /Another tab deleted counter. It is back/);
  await press(one, "Control+s");
  await shows(one, /FIRST KEPT/);

  const saved = await rig.download(one, ".zip", () => one.click("#download-project"));
  await until(() => storedPaths(two), /^(?![^]*recovery)[^]*counter.prg/);
  await drop(two, "counter.zip", fs.readFileSync(saved));
  await shows(two, /FIRST KEPT/);
  await two.click("#delete-project");
  await logs(one, /Another tab has deleted counter/);
});

test("subfolders and names with spaces outlast a dropped folder, a reload, a zip, a link and a page", async (t) => {
  rig.write("deep game/main.prg", `'#INCLUDE "parts/stage one/level 1.prg"`);
  rig.write("deep game/parts/stage one/level 1.prg", 'DIM M[1,1]:LOAD "DAT:maps/level 1.csv",M,0:?"DEEP";M[0,0]');
  rig.write("deep game/maps/level 1.csv", "1");
  rig.write("deep game/.git/config", "");
  const page = await open(await rig.profile(t, CLIPBOARD), CONSOLE);
  await dropPath(page, "deep game");
  await shows(page, /DEEP1/);
  await drop(page, "level 1.csv", "2");
  await logs(page, /Added maps\/level 1.csv/);
  await page.reload();
  await shows(page, /DEEP2/);
  assert.doesNotMatch(await storedPaths(page), /\.git/);
  const zip = await rig.download(page, ".zip", () => page.click("#download-project"));
  const html = await rig.download(page, ".html", () => page.click("#download-page"));
  await logs(page, /Downloaded deep game.html/);

  const byLink = await open(await rig.profile(t), await copyLink(page, "#copy-link"));
  const byZip = await open(await rig.profile(t), CONSOLE);
  await drop(byZip, "deep game.zip", fs.readFileSync(zip));
  for (const reader of [byLink, byZip]) {
    await shows(reader, /DEEP2/);
    assert.match(await storedPaths(reader), /projects\/deep game\/parts\/stage one\/level 1.prg/);
  }
  await byZip.goto(`file://${html}`);
  await shows(byZip, /DEEP2/);
});

test("a project leaves as a zip, a page, a screenshot and a replay, and comes back", async (t) => {
  const page = await openCounter(await rig.profile(t));
  await press(page, "z", "z");
  await shows(page, /PRESSES2/);
  const zip = await rig.download(page, ".zip", () => page.click("#download-project"));
  const html = await rig.download(page, ".html", () => page.click("#download-page"));
  const png = await rig.download(page, ".png", () => press(page, "F12"));
  assert.equal(fs.readFileSync(png).toString("latin1", 1, 4), "PNG");
  let replay;
  await rig.download(page, ".replay.png", async () => {
    replay = await rig.download(page, ".replay", () => press(page, "F11"));
  });
  rig.write("downloads/counter/counter.prg", COUNTER);
  assert.match(rig.egao("test", replay), /1 passed/);

  const elsewhere = await open(await rig.profile(t), CONSOLE);
  await drop(elsewhere, "counter.zip", fs.readFileSync(zip));
  await shows(elsewhere, /PRESSES0 FIRST/);
  await drop(elsewhere, "counter-1.replay", fs.readFileSync(replay));
  await shows(elsewhere, /PRESSES2/);
  await elsewhere.goto(`file://${html}`);
  await shows(elsewhere, /PRESSES0 FIRST/);
  assert.equal(await elsewhere.locator("#toolbar").isVisible(), false);
});

test("a 3DS file opens, and what is no cart is refused with the reason", async (t) => {
  rig.write("real.prg", '?"FROM A 3DS"');
  rig.egao("export", "real.prg", "TREAL");
  const page = await open(await rig.profile(t), CONSOLE);
  await drop(page, "TREAL", fs.readFileSync(rig.path("TREAL")));
  await shows(page, /FROM A 3DS/);
  await drop(page, "<b>broken.zip", "PK\x03\x04 and no more");
  await logs(page, /<b>broken.zip: the zip is damaged/);
});

test("a link carries a cart and its replay, and replaces no project", async (t) => {
  const author = await openCounter(await rig.profile(t, CLIPBOARD));
  await press(author, "z", "z", "z");
  await shows(author, /PRESSES3/);
  const link = await copyLink(author, "#copy-replay-link");

  const reader = await open(await rig.profile(t), CONSOLE);
  await drop(reader, "counter.prg", '?"MY OWN"');
  await shows(reader, /MY OWN/);
  await reader.goto(link);
  await shows(reader, /PRESSES3 FIRST/);
  assert.match(await storedPaths(reader), /counter-2\/counter.prg\n.*counter\/counter.prg/s);
  await reader.goto(link.slice(0, -20));
  await logs(reader, /damaged, or was cut short/);
  await reader.goto(link + "A".repeat(64_000));
  await logs(reader, /longer than 64000 characters/);
  await shows(await open(await rig.profile(t), link), /PRESSES3 FIRST/);
});

test("with its storage full, the console goes on working and warns before it is closed", async (t) => {
  const context = await rig.profile(t);
  await context.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  const page = await openCounter(context);
  await logs(page, /cannot save/);
  await editWord(page);
  await page.keyboard.type("!");
  await press(page, "Control+s");
  await shows(page, /FIRST!/);
  assert.equal(await warnsOnClosing(page), true);
});

test("an editable page reopens the player's edited copy, until that is deleted", async (t) => {
  const context = await rig.profile(t);
  const url = rig.exportProgram("editable", COUNTER, "--editable");
  const page = await open(context, url);
  await shows(page, /PRESSES0 FIRST/);
  await editWord(page);
  await page.keyboard.type("!");
  await press(page, "Control+s");
  await shows(page, /FIRST!/);

  const later = await open(context, url);
  await shows(later, /FIRST!/);
  later.on("dialog", (dialog) => dialog.accept());
  await later.click("#delete-project");
  await later.reload();
  await shows(later, /FIRST(?!!)/);
});
