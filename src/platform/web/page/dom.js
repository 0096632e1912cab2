// Small helps for working with the page.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${id}`);
}

/**
 * Calls a browser API that may be absent, throw or reject.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
export function attempt(work) {
  try {
    const result = work();
    if (result instanceof Promise) result.catch(() => {});
    return result;
  } catch {
    return undefined;
  }
}

export function toggleFullScreen() {
  attempt(() => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()));
}

/** @param {string} sentence */
export function showMessage(sentence) {
  const message = byId("message", HTMLElement);
  message.textContent = sentence;
  message.hidden = false;
}

/** Everything that all pages share, copied before anything changes it. */
export const pristineRuntime = /** @type {HTMLElement} */ (byId("runtime", HTMLElement).cloneNode(true));
export const canvas = byId("canvas", HTMLCanvasElement);
/** The invisible text field that has the keyboard's focus. */
export const keyField = byId("keys", HTMLTextAreaElement);
