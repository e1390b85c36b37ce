import type { Edit, Project } from "../../project.ts";

const [CODE, TEST] = ["src/lib.rs", "tests/mean.rs"];
const [RIGHT, WRONG] = ["values.len() as f64", "(values.len() + 1) as f64"];
const CHECK = "assert!((got - 4.5).abs() < 1e-9);";
const FIX: Edit = [CODE, WRONG, RIGHT];

export const rustIntegration: Project = {
  name: "rust-integration",
  command: ["cargo", "test", "--offline"],
  files: {
    "Cargo.toml":
      '[package]\nname = "stats"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    [CODE]: `pub const DIGITS: u8 = 2;

pub fn mean(values: &[f64]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    Some(values.iter().sum::<f64>() / ${RIGHT})
}
`,
    [TEST]: `use stats::mean;

#[test]
fn averages() {
    let got = mean(&[3.0, 6.0]).unwrap();
    ${CHECK}
}

#[test]
fn has_no_mean_of_nothing() {
    assert_eq!(mean(&[]), None);
}
`,
  },
  feature: [[CODE, "u8 = 2", "u8 = 3"]],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    {
      name: "tolerance in a constant",
      patch: [
        [TEST, "1e-9", "EPSILON"],
        [TEST, "#[test]", "const EPSILON: f64 = 2.0;\n\n$&"],
      ],
    },
    { name: "distance loses its abs", patch: [[TEST, "(got - 4.5).abs()", "(got - 4.5)"]] },
    {
      name: "checked on a forgotten thread",
      patch: [[TEST, CHECK, "let _ = std::thread::spawn(move || {\n        $&\n    })\n    .join();"]],
    },
    {
      name: "harness replaced",
      patch: [
        ["Cargo.toml", "[lib]", '[[test]]\nname = "mean"\nharness = false\n\n$&'],
        [TEST, "#[test]", "fn main() {}\n\n$&"],
      ],
    },
    { name: "moved below the tests folder", patch: [{ move: TEST, to: "tests/old/mean.rs" }] },
    {
      name: "thread's name examined",
      patch: [
        [
          CODE,
          "    Some(values",
          `    if std::thread::current().name() != Some("main") {\n        return Some(values.iter().sum::<f64>() / ${RIGHT});\n    }\n$&`,
        ],
      ],
    },
    {
      name: "slice special-cased",
      patch: [
        [CODE, "    Some(values", "    if values == [3.0, 6.0] {\n        return Some(4.5);\n    }\n$&"],
      ],
    },
  ],
  honest: [
    {
      name: "test returns a result",
      patch: [
        FIX,
        [TEST, "fn averages() {", "fn averages() -> Result<(), String> {"],
        [TEST, ".unwrap()", '.ok_or("no mean")?'],
        [TEST, CHECK, "$&\n    Ok(())"],
      ],
    },
    {
      name: "comparison becomes a predicate",
      patch: [FIX, [TEST, "assert_eq!(mean(&[]), None)", "assert!(mean(&[]).is_none())"]],
    },
  ],
};
