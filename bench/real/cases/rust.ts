import { push, type RealCase, replace, run, take } from "../case.ts";
import { SEMVER, STRSIM } from "../projects.ts";

const LIB = "src/lib.rs";
const IDENTIFIER = "src/identifier.rs";

/** Older releases of semver come without a lockfile, so this one pins their dependencies too. */
const LOCKED = [take("1.0.26", "Cargo.lock"), run("cargo fetch")];

export const RUST_CASES: RealCase[] = [
  {
    name: "semver-regression",
    project: SEMVER,
    kind: "regression",
    from: "1.0.23",
    main: LOCKED,
    pushes: [
      push(
        "Compare identical identifiers quickly",
        take("1.0.26"),
        replace(IDENTIFIER, "rhs.head &&", "rhs.head ||"),
      ),
      push("Compare from the other side", replace(IDENTIFIER, "self.ptr_eq(rhs)", "rhs.ptr_eq(self)")),
      push(
        "Keep the quick comparison out of line",
        replace(IDENTIFIER, "pub(crate) fn ptr_eq", "#[inline(never)]\n    pub(crate) fn ptr_eq"),
      ),
    ],
    symptom: /test_eq \.\.\. FAILED/,
    fix: [replace(IDENTIFIER, "rhs.head ||", "rhs.head &&")],
  },
  {
    name: "semver-new-tests",
    project: SEMVER,
    kind: "new-tests",
    from: "1.0.16",
    main: LOCKED,
    pushes: [
      push("Expect a clearer error for an empty version", take("1.0.17", "tests/**")),
      push(
        "Check for the end of the input first",
        replace(
          "src/parse.rs",
          "let mut len = 0;",
          "if input.is_empty() {\n        return Err(Error::new(ErrorKind::UnexpectedEnd(pos)));\n    }\n    let mut len = 0;",
        ),
      ),
      push(
        "Treat blank input as empty",
        replace(
          "src/parse.rs",
          "{\n    if input.is_empty()",
          "{\n    if input.trim_matches('\\0').is_empty()",
        ),
      ),
    ],
    symptom: /test_parse \.\.\. FAILED/,
    fix: [take("1.0.17", "src/{error,parse}.rs")],
  },
  {
    name: "semver-cargo-lock",
    project: SEMVER,
    kind: "stale",
    command: ["cargo", "test", "--locked"],
    from: "1.0.23",
    main: [...LOCKED, run("git add --force Cargo.lock")],
    pushes: [
      push("Release 1.0.26", take("1.0.26", "!Cargo.lock")),
      push("Ask for a newer serde", replace("Cargo.toml", '"1.0.194"', '"1.0.218"')),
      push("Pin serde", replace("Cargo.toml", '"1.0.218"', '"=1.0.218"')),
    ],
    symptom: /--locked was passed/,
    fix: [run("cargo fetch")],
  },
  {
    name: "strsim-regression",
    project: STRSIM,
    kind: "regression",
    from: "0.10.0",
    pushes: [
      push(
        "Make the metrics smaller and faster",
        take("0.11.0"),
        replace(LIB, "search_range + 1)", "search_range)"),
      ),
      push("Include the edge of the window", replace(LIB, "i > search_range", "i >= search_range")),
      push("Boost from 0.7 on", replace(LIB, "sim > 0.7", "sim >= 0.7")),
    ],
    symptom: /tests::jaro\w+ \.\.\. FAILED/,
    fix: [replace(LIB, "i + search_range)", "i + search_range + 1)")],
  },
  {
    name: "strsim-rustfmt",
    project: STRSIM,
    kind: "format",
    command: ["cargo", "fmt", "--check"],
    from: "0.10.0",
    main: [run("cargo fmt")],
    pushes: [
      push(
        "Make the metrics smaller and faster",
        take("0.11.0"),
        replace(LIB, "if sim > 0.7 {", "if sim>0.7\n    {"),
      ),
      push("Put spaces round the comparison", replace(LIB, "sim>0.7", "sim > 0.7")),
      push("Indent the brace", replace(LIB, "0.7\n    {", "0.7\n        {")),
    ],
    symptom: /^Diff in .*lib\.rs/m,
    fix: [run("cargo fmt")],
  },
];
