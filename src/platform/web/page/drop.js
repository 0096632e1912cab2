// Lists the files of a drop, with those in its folders. Hidden files in a folder are left out.
import { attempt } from "./dom.js";

/**
 * A file's path from the dropped folder's name on, and the file if it can be read.
 * @typedef {[path: string, file: File | undefined]} NamedFile
 */

/**
 * @param {FileSystemDirectoryHandle} folder
 * @param {string} path
 * @returns {AsyncGenerator<NamedFile>}
 */
async function* filesInHandle(folder, path) {
  for await (const [name, child] of folder.entries()) {
    if (name.startsWith(".")) continue;
    if (child.kind === "directory") yield* filesInHandle(child, `${path}/${name}`);
    else yield [`${path}/${name}`, await child.getFile()];
  }
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @param {string} path
 * @returns {AsyncGenerator<NamedFile>}
 */
async function* filesInEntry(folder, path) {
  const reader = folder.createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const readSome = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let children = await readSome(); children.length > 0; children = await readSome()) {
    for (const child of children.filter(({ name }) => !name.startsWith("."))) {
      const childPath = `${path}/${child.name}`;
      if (child.isDirectory) {
        yield* filesInEntry(/** @type {FileSystemDirectoryEntry} */ (child), childPath);
      } else {
        const file = /** @type {FileSystemFileEntry} */ (child);
        yield [childPath, await new Promise((resolve, reject) => file.file(resolve, reject))];
      }
    }
  }
}

/**
 * Only Chromium has handles, and it cannot read a folder's entry from a page that is itself a file.
 * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemDirectoryHandle | null>}} item
 */
function take(item) {
  const entry = item.webkitGetAsEntry();
  const folder = entry?.isDirectory ? /** @type {FileSystemDirectoryEntry} */ (entry) : undefined;
  const handle = folder && location.protocol === "file:" ? attempt(() => item.getAsFileSystemHandle?.()) : undefined;
  return { file: item.getAsFile(), folder, handle };
}

/**
 * @param {ReturnType<typeof take>[]} items
 * @returns {AsyncGenerator<NamedFile>}
 */
async function* filesOfItems(items) {
  for (const { file, folder, handle } of items) {
    if (!folder) {
      if (file) yield [file.name, file];
      continue;
    }
    try {
      const opened = await handle;
      yield* opened ? filesInHandle(opened, folder.name) : filesInEntry(folder, folder.name);
    } catch {
      yield [folder.name, undefined];
    }
  }
}

/**
 * A drop's items are gone once its event is over, so they are all taken before any is read.
 * @param {DragEvent} event
 */
export function filesOfDrop(event) {
  return filesOfItems(Array.from(event.dataTransfer?.items ?? [], take));
}
