// What a page with the studio has besides: the toolbar, dropped files, links and the warning on closing.
import { attempt, byId, toggleFullScreen } from "./dom.js";
import { filesOfDrop } from "./drop.js";
import { takeKeys } from "./keyboard.js";

/** One byte and one file more than a project holds, so that a larger drop is refused without being read. */
const MOST_BYTES_READ = 64 * 2 ** 20 + 1;
const MOST_FILES_READ = 4096 + 1;
const OPEN_CART = `egao open cart ${location.pathname}`;

/** @typedef {import("./drop.js").NamedFile} NamedFile */

/**
 * @param {import("../built/console.js").Page} page
 * @param {AsyncIterable<NamedFile> | Iterable<NamedFile>} files
 */
async function openFiles(page, files) {
  let filesLeft = MOST_FILES_READ;
  let bytesLeft = MOST_BYTES_READ;
  for await (const [path, file] of files) {
    const bytes = await file?.slice(0, bytesLeft).arrayBuffer().catch(() => undefined);
    page.receive_file(path, bytes && new Uint8Array(bytes));
    filesLeft -= 1;
    bytesLeft -= bytes?.byteLength ?? 0;
    if (filesLeft === 0 || bytesLeft === 0) break;
  }
  page.open_received();
}

/** @param {import("../built/console.js").Page} page */
export function connectConsole(page) {
  const picker = byId("files", HTMLInputElement);
  const address = location.href.split("#")[0];
  const actions = {
    open: () => picker.click(),
    "download-project": () => page.download_project(),
    "download-page": () => page.download_page(),
    "copy-link": () => page.copy_link(address),
    "copy-replay-link": () => page.copy_replay_link(address),
    "delete-project": () => {
      const name = page.deletable_project();
      if (name && attempt(() => confirm(`Delete ${name} and its saved data from this browser?`))) page.delete_project();
    },
    "full-screen": toggleFullScreen,
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id, HTMLElement).addEventListener("click", () => {
      takeKeys();
      action();
    });
  }
  byId("toolbar", HTMLElement).hidden = false;

  picker.addEventListener("change", async () => {
    await openFiles(page, Array.from(picker.files ?? [], (file) => /** @type {NamedFile} */ ([file.name, file])));
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFiles(page, filesOfDrop(event));
  });
  addEventListener("beforeunload", (event) => {
    if (page.has_unsaved_work()) event.preventDefault();
  });

  // A reload goes back to the cart that this tab had open, and not to the link that brought it.
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(OPEN_CART, page.bookmark())));
  const followLink = () => {
    if (page.open_link(location.hash)) attempt(() => history.replaceState(null, "", address));
  };
  addEventListener("hashchange", followLink);
  page.open_bookmark(attempt(() => sessionStorage.getItem(OPEN_CART)) ?? "");
  followLink();
}
