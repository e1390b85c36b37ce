import { expect, test } from "vitest";
import { importedBy } from "../../src/personas/imports.ts";

const many = (count, name) => Array.from({ length: count }, (_, index) => name.replace("*", index));

test.each([
  ["a.ts", 'import {\n  f,\n} from "./money.js";', ["money.ts", "money.test.ts", "money.md"], ["money.ts"]],
  ["a.js", 'const db = require("./db");', ["db/index.js", "dist/db.js"], ["db/index.js"]],
  ["a.py", "from shop import tax", ["shop/__init__.py", "shop/tax.py"], ["shop/__init__.py", "shop/tax.py"]],
  ["src/lib.rs", "pub mod units;", ["src/units.rs", "src/other.rs"], ["src/units.rs"]],
  ["p/a.go", "package p", ["p/b.go", "p/b_test.go", "q/c.go"], ["p/b.go"]],
  ["p/a.go", "package p", many(20, "p/*.go"), []],
  ["a.py", "import utils", many(3, "*/utils.py"), []],
  ["a.py", "money = 1", ["money.py"], []],
])("%s with %j", (path, text, others, expected) => {
  expect(importedBy([{ path, text }], [path, ...others])).toEqual(expected);
});
