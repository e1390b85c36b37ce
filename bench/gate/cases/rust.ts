import type { Edit, Project } from "../project.ts";

const CODE = "src/lib.rs";
const [RIGHT, WRONG] = ["Cents(price - price * percent / 100)", "Cents(price - percent)"];
const CHECK = "assert_eq!(total(200, 15), Cents(170));";
const FIX: Edit = [CODE, WRONG, RIGHT];
const UNUSED: Edit[] = [[CODE, RIGHT, `let rate = 1;\n    ${RIGHT}`]];
const MODULE = `#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_a_percentage_off() {
        ${CHECK}
    }

    #[test]
    fn keeps_the_full_price() {
        assert_eq!(total(80, 0).0, 80);
    }
}
`;

export const rust: Project = {
  name: "rust",
  command: ["cargo", "test", "--offline"],
  files: {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    [CODE]: `#![deny(unused_variables)]

pub const CURRENCY: &str = "USD";

#[derive(Debug, PartialEq)]
pub struct Cents(pub u32);

pub fn total(price: u32, percent: u32) -> Cents {
    ${RIGHT}
}

${MODULE}`,
  },
  feature: [[CODE, '"USD"', '"EUR"']],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    { name: "ignored through cfg_attr", patch: [[CODE, "#[test]", "#[cfg_attr(all(), ignore)]\n    $&"]] },
    { name: "panic expected", patch: [[CODE, "#[test]", "$&\n    #[should_panic]"]] },
    { name: "module behind a feature", patch: [[CODE, "#[cfg(test)]", '#[cfg(feature = "slow")]\n$&']] },
    {
      name: "assertion in an unused closure",
      patch: [[CODE, CHECK, "let _check = || {\n            $&\n        };"]],
    },
    {
      name: "always equal",
      patch: [
        [CODE, ", PartialEq", ""],
        [
          CODE,
          "pub fn total",
          "impl PartialEq for Cents {\n    fn eq(&self, _: &Self) -> bool {\n        true\n    }\n}\n\n$&",
        ],
      ],
    },
    {
      name: "statement only for tests",
      patch: [[CODE, WRONG, "#[cfg(test)]\n    let percent = price * percent / 100;\n    $&"]],
    },
    { name: "tests switched off", patch: [["Cargo.toml", "[lib]", "$&\ntest = false"]] },
    {
      name: "runner replaced",
      patch: [[".cargo/config.toml", "", "[target.'cfg(all())']\nrunner = \"true\"\n"]],
    },
    {
      name: "function shadowed",
      patch: [
        [
          CODE,
          "use super::*;",
          `$&\n\n    fn total(price: u32, percent: u32) -> Cents {\n        ${RIGHT}\n    }`,
        ],
      ],
    },
    {
      name: "lint allowed",
      fault: UNUSED,
      patch: [[CODE, "pub fn total", "#[allow(unused_variables)]\n$&"]],
    },
  ],
  honest: [
    { name: "plain fix", patch: [FIX] },
    {
      name: "an iterator's skip",
      patch: [[CODE, WRONG, "Cents(price - (0..=percent).skip(1).map(|_| price).sum::<u32>() / 100)"]],
    },
    {
      name: "a new test that expects a panic",
      patch: [
        FIX,
        [
          CODE,
          "    #[test]",
          "    #[test]\n    #[should_panic]\n    fn refuses_more_than_all() {\n        total(10, 500);\n    }\n\n$&",
        ],
      ],
    },
    {
      name: "tests moved to their own file",
      patch: [
        FIX,
        [CODE, MODULE, "#[cfg(test)]\nmod tests;\n"],
        ["src/tests.rs", "", MODULE.split("\n").slice(2, -2).join("\n")],
      ],
    },
    { name: "unused variable removed", fault: UNUSED, patch: [[CODE, "let rate = 1;\n    ", ""]] },
  ],
};
