// What the wasm asks of the page. host.rs declares and describes each method.
import { attempt, canvas, keyField, toggleFullScreen } from "./dom.js";
import { Speaker } from "./speaker.js";

/** A download has this long to start before its bytes are let go, in milliseconds. */
const DOWNLOAD_TIME = 60_000;

/** @param {HTMLCanvasElement} surface */
function contextOf(surface) {
  const context = surface.getContext("2d", { alpha: false });
  if (!context) throw new Error("the browser gives no canvas to draw on");
  return context;
}

/**
 * @param {Uint8Array<ArrayBuffer>} pixels
 * @param {number} width
 */
function imageOf(pixels, width) {
  return new ImageData(new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length), width);
}

/**
 * The older way to copy, for frames and sites that are denied the Clipboard API.
 * @param {string} text
 */
function copyBySelecting(text) {
  keyField.value = text;
  keyField.select();
  attempt(() => document.execCommand("copy"));
  keyField.value = "";
}

export class Host {
  speaker = new Speaker();
  screen = contextOf(canvas);
  game = contextOf(document.createElement("canvas"));

  elapsed = () => performance.now();
  date = () => Date.now();
  minutesBehindUtc = () => new Date().getTimezoneOffset();
  random = () => Math.floor(Math.random() * 2 ** 32);
  isFramed = () => window.top !== window;
  canPlay = () => this.speaker.canPlay();
  toggleFullScreen = toggleFullScreen;

  /** @param {string} line */
  log(line) {
    console.log(line);
  }

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      copyBySelecting(text);
    }
  }

  /**
   * @param {Float32Array} samples
   * @param {number} gain
   */
  play(samples, gain) {
    attempt(() => this.speaker.play(samples, gain));
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resizeCanvas(width, height) {
    canvas.width = width;
    canvas.height = height;
    this.screen.imageSmoothingEnabled = false;
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} pixels
   * @param {Int32Array} area
   */
  paint(pixels, [x, y, width]) {
    if (pixels.length > 0) this.screen.putImageData(imageOf(pixels, width), x, y);
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} pixels
   * @param {number} width
   */
  setGame(pixels, width) {
    const image = imageOf(pixels, width);
    if (this.game.canvas.width !== width) this.game.canvas.width = width;
    if (this.game.canvas.height !== image.height) this.game.canvas.height = image.height;
    this.game.putImageData(image, 0, 0);
  }

  /**
   * @param {[number, number, number, number]} from
   * @param {[number, number, number, number]} to
   * @param {[number, number, number, number]} clip
   */
  enlargeGame(from, to, clip) {
    this.screen.save();
    this.screen.beginPath();
    this.screen.rect(...clip);
    this.screen.clip();
    this.screen.drawImage(this.game.canvas, ...from, ...to);
    this.screen.restore();
  }

  storedKeys() {
    return attempt(() => Object.keys(localStorage)) ?? [];
  }

  /** @param {string} key */
  stored(key) {
    return attempt(() => localStorage.getItem(key));
  }

  /**
   * @param {string} key
   * @param {string | undefined} value
   */
  store(key, value) {
    try {
      if (value === undefined) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      return true;
    } catch {
      return false;
    }
  }

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  download(name, bytes) {
    attempt(() => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      link.download = name;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_TIME);
    });
  }
}
