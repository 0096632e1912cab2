// Prints a committed wasm's digest of a zip of cases: node digest.js player|console ZIP.
// tests/suite/web/staleness.rs runs it.
import fs from "node:fs";

const [build, zip] = process.argv.slice(2);
const read = (name) => fs.readFileSync(new URL(`../../src/platform/web/built/${name}`, import.meta.url));
// By its path, Node would take the glue for a CommonJS file.
const { digest, initSync } = await import(`data:text/javascript;base64,${read(`${build}.js`).toString("base64")}`);
initSync({ module: read(`${build}_bg.wasm`) });
process.stdout.write(digest(fs.readFileSync(zip)));
