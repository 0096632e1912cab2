// Starts the wasm, and gives it a turn at each refresh of the display.
import __wbg_init, { Page } from "../built/console.js";
import { connectConsole } from "./console.js";
import { attempt, byId, canvas, pristineRuntime, showMessage } from "./dom.js";
import { Host } from "./host.js";
import { connectKeyboard, followCaret } from "./keyboard.js";
import { Pads } from "./pads.js";
import { connectPointer } from "./pointer.js";

/** How often a tab tells the others that it still holds its drafts, in milliseconds. */
const RENEWAL_PERIOD = 30_000;

/** @type {Page | undefined} */
let runningPage;

Object.assign(window, {
  egao: {
    frame: () => runningPage?.frame() ?? 0,
    text: () => runningPage?.text() ?? "",
    runtime: () => pristineRuntime.outerHTML,
  },
});

/** The game's package. The console has none. */
function readContent() {
  const text = atob(byId("content", HTMLScriptElement).text);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Undoes `base116` of html.rs. */
function readDeflatedWasm() {
  const { text, dataset } = byId("wasm", HTMLScriptElement);
  const view = new DataView(new ArrayBuffer((text.length / 7) * 6));
  for (let from = 0, to = 0; from < text.length; to += 6) {
    let number = 0;
    for (const end = from + 7; from < end; from++) {
      const code = text.charCodeAt(from);
      number = number * 116 + code - 8 - Number(code > 0x0d) - Number(code > 0x3c);
    }
    view.setUint32(to, number, true);
    view.setUint16(to + 4, number / 2 ** 32, true);
  }
  return view.buffer.slice(0, Number(dataset.length));
}

/** Returns whether the browser can run the wasm. */
async function loadWasm() {
  try {
    const deflated = /** @type {ReadableStream} */ (new Response(readDeflatedWasm()).body);
    const inflated = deflated.pipeThrough(new DecompressionStream("deflate"));
    // Given a response of this type, the browser compiles the wasm while it is being inflated.
    const response = new Response(inflated, { headers: { "content-type": "application/wasm" } });
    await __wbg_init({ module_or_path: response });
    return true;
  } catch (error) {
    console.log(error);
    return false;
  }
}

/** Returns a function that gives the canvas's size in the display's own pixels. */
function watchCanvasSize() {
  /** @type {ResizeObserverSize | undefined} */
  let exact;
  attempt(() => {
    const observer = new ResizeObserver(([entry]) => (exact = entry.devicePixelContentBoxSize?.[0]));
    observer.observe(canvas, { box: "device-pixel-content-box" });
  });
  return () => {
    const box = canvas.getBoundingClientRect();
    /** @type {(length: number, reported: number | undefined) => number} */
    const side = (length, reported) => {
      // Only the observer knows which way the browser rounded, but it reports a frame late.
      const estimate = length * devicePixelRatio;
      return reported && Math.abs(reported - estimate) <= 1 ? reported : Math.round(estimate);
    };
    return [side(box.width, exact?.inlineSize), side(box.height, exact?.blockSize)];
  };
}

/** @param {Page} page */
function run(page) {
  const pads = new Pads(page);
  const canvasSize = watchCanvasSize();
  connectKeyboard(page);
  connectPointer(page);
  if (page.has_studio()) connectConsole(page);

  addEventListener("storage", () => page.follow_other_tabs());
  addEventListener("pagehide", () => page.leave());
  document.addEventListener("visibilitychange", () => (document.hidden ? page.hide() : page.come_back()));
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) page.leave_full_screen();
  });
  setInterval(() => page.renew_claims(), RENEWAL_PERIOD);

  const refresh = () => {
    const [width, height] = canvasSize();
    if (!document.hidden && width > 0 && height > 0) {
      pads.report();
      page.refresh(width, height, devicePixelRatio);
      followCaret(page);
      const title = page.take_title();
      if (title !== undefined) document.title = title;
    }
  };
  const keepRefreshing = () => {
    refresh();
    requestAnimationFrame(keepRefreshing);
  };
  runningPage = page;
  refresh();
  // The first picture shows at the display's next refresh, which a second frame would hold up.
  requestAnimationFrame(() => requestAnimationFrame(keepRefreshing));
}

async function main() {
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) showMessage("egao has stopped. Reload the page to start it again.");
  });
  if (!(await loadWasm())) {
    byId("message", HTMLElement).hidden = false;
    return;
  }
  try {
    run(new Page(new Host(), readContent()));
  } catch (error) {
    showMessage(`This page cannot start: ${error instanceof Error ? error.message : error}`);
  }
}

main();
