// Keys, input methods and pasting. They all come to one text field, so only while the game has the focus.
import { canvas, keyField } from "./dom.js";

/** @typedef {import("../built/console.js").Page} Page */

/** The `keyCode` of a key that an input method has taken. */
const COMPOSING_KEY = 229;
/** The room that the field needs while it shows a composition, in CSS pixels. */
const FIELD_WIDTH = 260;
/** No event tells of a phone's keyboard, but it leaves less than this share of the page's height in view. */
const SHARE_ABOVE_KEYBOARD = 0.8;

/** The height that was in view when no text was wanted. */
let heightBeforeTyping = 0;

/**
 * Ctrl, Shift and Alt as the bits 1, 2 and 4. Windows reports AltGr, which types, as Ctrl and Alt.
 * @param {KeyboardEvent | MouseEvent} event
 */
export function modifiersOf(event) {
  const shift = event.shiftKey ? 2 : 0;
  if (event.getModifierState("AltGraph")) return shift;
  return (event.ctrlKey || event.metaKey ? 1 : 0) | shift | (event.altKey ? 4 : 0);
}

/** Takes the keys. A phone shows its keyboard when a field that can be typed in gains the focus. */
export function takeKeys() {
  keyField.focus({ preventScroll: true });
}

/** @param {Page} page */
export function connectKeyboard(page) {
  const sendField = () => {
    page.type_text(keyField.value);
    keyField.value = "";
  };
  keyField.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === COMPOSING_KEY) return;
    if (page.key_down(event.code, event.key, modifiersOf(event), event.repeat)) event.preventDefault();
    if (keyField.readOnly && event.code) document.body.classList.remove("touch");
  });
  keyField.addEventListener("keyup", (event) => page.key_up(event.code));
  keyField.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) sendField();
  });
  keyField.addEventListener("compositionstart", () => keyField.classList.add("composing"));
  keyField.addEventListener("compositionend", () => {
    keyField.classList.remove("composing");
    sendField();
  });
  keyField.addEventListener("paste", (event) => {
    event.preventDefault();
    page.paste(event.clipboardData?.getData("text/plain") ?? "");
  });
  keyField.addEventListener("blur", () => page.lose_focus());
  addEventListener("focus", takeKeys);
  // A game in a frame waits for a click, and leaves the keys to the page around it until then.
  if (window === window.top || document.hasFocus()) takeKeys();
}

/**
 * Opens the field to input methods and the soft keyboard while text is wanted, and puts it at the caret.
 * @param {Page} page
 */
export function followCaret(page) {
  const caret = page.caret();
  const height = window.visualViewport?.height ?? innerHeight;
  if (keyField.readOnly) heightBeforeTyping = height;
  page.set_soft_keyboard(document.body.matches(".touch") && height < SHARE_ABOVE_KEYBOARD * heightBeforeTyping);
  if (keyField.readOnly === Boolean(caret)) {
    keyField.readOnly = !caret;
    document.body.classList.toggle("typing", Boolean(caret));
    if (document.activeElement === keyField && document.body.classList.contains("touch")) {
      keyField.blur();
      takeKeys();
    }
  }
  if (caret) {
    const scale = canvas.clientWidth / canvas.width;
    keyField.style.left = `${Math.max(0, Math.min(caret[0] * scale, canvas.clientWidth - FIELD_WIDTH))}px`;
    keyField.style.top = `${caret[1] * scale}px`;
  }
}
