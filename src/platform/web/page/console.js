// What a page with the studio has besides: the toolbar, dropped files, links and the warning on closing.
import { attempt, byId, toggleFullScreen } from "./dom.js";
import { takeKeys } from "./keyboard.js";

/** One byte more than any file that egao opens, so that a larger one is refused without being read. */
const MOST_BYTES_READ = 64 * 2 ** 20 + 1;
const OPEN_CART = `egao open cart ${location.pathname}`;

/**
 * @param {import("../built/egao.js").Page} page
 * @param {Iterable<File>} files
 */
async function openFiles(page, files) {
  for (const file of [...files]) {
    const bytes = await file.slice(0, MOST_BYTES_READ).arrayBuffer().catch(() => undefined);
    page.receive_file(file.name, bytes && new Uint8Array(bytes));
  }
  page.open_received();
}

/** @param {import("../built/egao.js").Page} page */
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
    await openFiles(page, picker.files ?? []);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFiles(page, event.dataTransfer?.files ?? []);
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
