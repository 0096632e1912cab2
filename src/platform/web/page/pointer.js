// The mouse, a pen, or the first finger on the canvas.
import { attempt, canvas, keyField } from "./dom.js";
import { modifiersOf, takeKeys } from "./keyboard.js";

/** How much of each of the wheel's units makes a notch: pixels, lines and pages. */
const UNITS_A_NOTCH = [100, 3, 1];

/** @param {import("../built/console.js").Page} page */
export function connectPointer(page) {
  /** @type {{id: number, button: number} | undefined} */
  let pressed;

  /** @param {PointerEvent} event */
  const move = (event) => {
    const box = canvas.getBoundingClientRect();
    const x = ((event.clientX - box.left) * canvas.width) / box.width;
    const y = ((event.clientY - box.top) * canvas.height) / box.height;
    page.pointer_move(Math.floor(x), Math.floor(y));
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (pressed?.id !== event.pointerId) return;
    page.pointer_up(pressed.button);
    pressed = undefined;
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (pressed) return;
    takeKeys();
    pressed = { id: event.pointerId, button: event.button };
    attempt(() => canvas.setPointerCapture(event.pointerId));
    move(event);
    page.pointer_down(event.button, modifiersOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pressed || pressed.id === event.pointerId) move(event);
  });
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", (event) => {
    if (!pressed && event.pointerType === "mouse") page.pointer_move(-1, -1);
  });
  // iOS shows its keyboard only for a focus that a tap has just given.
  canvas.addEventListener("click", (event) => {
    if (event.pointerType !== "mouse" && document.body.matches(".touch.typing")) keyField.blur();
    takeKeys();
  });
  // Left to the browser, a press would take the focus away from the field that has the keys.
  addEventListener("mousedown", (event) => event.preventDefault());
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (page.wheel(-event.deltaY / UNITS_A_NOTCH[event.deltaMode], modifiersOf(event))) event.preventDefault();
    },
    { passive: false },
  );
}
