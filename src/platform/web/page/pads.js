// Gamepads, and the pad on a phone's screen, which acts as one more.
import { attempt, byId } from "./dom.js";

/** The numbers of the + pad's buttons in the standard mapping. */
const CROSS = { up: 12, down: 13, left: 14, right: 15 };
/** A finger nearer to the middle than this share of the radius points nowhere. */
const DEAD_ZONE = 0.2;
/** The sine of 22.5 degrees, which gives each of the eight directions the same share of the circle. */
const LEAST_SLANT = 0.383;

/** @typedef {{buttons: number, axes: Float32Array}} PadState */

export class Pads {
  cross = byId("cross", HTMLElement);
  buttons = document.querySelectorAll("b[data-button]");
  /**
   * Where each finger is. One that came down on the cross steers until it lifts, wherever it goes.
   * @type {Map<number, {x: number, y: number, steers: boolean}>}
   */
  fingers = new Map();

  /** @param {import("../built/console.js").Page} page */
  constructor(page) {
    this.page = page;
    document.body.classList.toggle("touch", attempt(() => matchMedia("(pointer: coarse)").matches) ?? false);
    addEventListener("pointerdown", (event) => this.press(event));
    addEventListener("pointermove", (event) => {
      const finger = this.fingers.get(event.pointerId);
      if (finger) Object.assign(finger, { x: event.clientX, y: event.clientY });
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, (event) => {
        if (this.fingers.delete(event.pointerId)) this.report();
      });
    }
    for (const pad of document.querySelectorAll(".pad")) {
      pad.addEventListener("contextmenu", (event) => event.preventDefault());
    }
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.pointerType === "touch") document.body.classList.add("touch");
    if (!(event.target instanceof HTMLElement && event.target.closest(".pad"))) return;
    if (event.target.id === "swap-stick") {
      event.target.classList.toggle("held", this.cross.classList.toggle("stick"));
    }
    this.fingers.set(event.pointerId, { x: event.clientX, y: event.clientY, steers: event.target === this.cross });
    this.report();
  }

  /** Tells the wasm what is held now. */
  report() {
    const state = { buttons: 0, axes: new Float32Array(4) };
    for (const { x, y, steers } of this.fingers.values()) {
      if (steers) this.steer(state, x, y);
      else state.buttons |= bitOf(document.elementFromPoint(x, y));
    }
    for (const button of this.buttons) button.classList.toggle("held", (state.buttons & bitOf(button)) !== 0);
    for (const gamepad of attempt(() => navigator.getGamepads()) ?? []) {
      if (gamepad) addGamepad(state, gamepad);
    }
    this.page.set_pads(state.buttons, state.axes);
  }

  /**
   * @param {PadState} state
   * @param {number} clientX
   * @param {number} clientY
   */
  steer(state, clientX, clientY) {
    const box = this.cross.getBoundingClientRect();
    if (box.width === 0) return;
    const x = (2 * (clientX - box.left)) / box.width - 1;
    const y = (2 * (clientY - box.top)) / box.height - 1;
    const reach = Math.hypot(x, y);
    if (this.cross.classList.contains("stick")) {
      state.axes.set([x, y]);
    } else if (reach > DEAD_ZONE) {
      if (Math.abs(x) > reach * LEAST_SLANT) state.buttons |= 1 << (x < 0 ? CROSS.left : CROSS.right);
      if (Math.abs(y) > reach * LEAST_SLANT) state.buttons |= 1 << (y < 0 ? CROSS.up : CROSS.down);
    }
  }
}

/** @param {Element | null} element */
function bitOf(element) {
  const number = element?.getAttribute("data-button");
  return number ? 1 << Number(number) : 0;
}

/**
 * @param {PadState} state
 * @param {Gamepad} gamepad
 */
function addGamepad(state, gamepad) {
  for (const [number, button] of gamepad.buttons.slice(0, 16).entries()) {
    if (button.pressed) state.buttons |= 1 << number;
  }
  for (const [axis, value] of gamepad.axes.slice(0, 4).entries()) {
    if (Math.abs(value) > Math.abs(state.axes[axis])) state.axes[axis] = value;
  }
}
