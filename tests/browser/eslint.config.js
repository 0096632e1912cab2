// Paths are from the repository's root, where .ci/browser runs eslint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/platform/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/vscode/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  // A test runs in Node, and hands functions to the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser, egao: "readonly" } } },
];
