// Prints the committed wasm's digest of a zip of cases. tests/suite/web/staleness.rs runs it.
import fs from "node:fs";

const read = (name) => fs.readFileSync(new URL(`../../src/platform/web/built/${name}`, import.meta.url));
// By its path, Node would take the glue for a CommonJS file.
const { digest, initSync } = await import(`data:text/javascript;base64,${read("egao.js").toString("base64")}`);
initSync({ module: read("egao_bg.wasm") });
process.stdout.write(digest(fs.readFileSync(process.argv[2])));
