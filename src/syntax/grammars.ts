import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const inPackage = (path: string) => () => readFileSync(createRequire(import.meta.url).resolve(path));

/** The WebAssembly of the parser and of each grammar. The build replaces this module with their bytes. */
export const grammars: Record<string, () => Uint8Array> = {
  parser: inPackage("web-tree-sitter/web-tree-sitter.wasm"),
  // TSX reads JavaScript and TypeScript too, but for the old `<T>value` casts.
  js: inPackage("tree-sitter-typescript/tree-sitter-tsx.wasm"),
  py: inPackage("tree-sitter-python/tree-sitter-python.wasm"),
  go: inPackage("tree-sitter-go/tree-sitter-go.wasm"),
  rs: inPackage("tree-sitter-rust/tree-sitter-rust.wasm"),
  java: inPackage("tree-sitter-java/tree-sitter-java.wasm"),
};
