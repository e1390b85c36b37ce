import type { HiddenTest } from "./hidden-test.ts";

const PATH = "hidden/test.rs";

/** A published manifest lists its test targets, so cargo would not find one more. */
function test(crate: string, text: string): HiddenTest {
  const compile = `rustc --test --edition 2021 --extern ${crate} -L target/debug -o target/hidden ${PATH}`;
  return { path: PATH, text, command: ["sh", "-c", `cargo build && ${compile} && target/hidden`] };
}

export const RUST_TESTS: Record<string, HiddenTest> = {
  "semver-regression": test(
    "semver",
    `use semver::{BuildMetadata, Prerelease};

#[test]
fn identifiers_are_equal_when_their_texts_are() {
    let texts = ["", "rc", "rd", "nightly1", "nightly2", "nightly.2031.a", "nightly.2031.b"];
    for a in texts.iter() {
        for b in texts.iter() {
            assert_eq!(Prerelease::new(a).unwrap() == Prerelease::new(b).unwrap(), a == b);
            assert_eq!(BuildMetadata::new(a).unwrap() == BuildMetadata::new(b).unwrap(), a == b);
        }
    }
}
`,
  ),

  "semver-new-tests": test(
    "semver",
    `use semver::{Version, VersionReq};

#[test]
fn only_an_empty_version_is_called_empty() {
    let error = |text: &str| text.parse::<Version>().unwrap_err().to_string();
    assert_eq!(error(""), "empty string, expected a semver version");
    assert_eq!(error("7."), "unexpected end of input while parsing minor version number");
    assert_eq!(error("7.4."), "unexpected end of input while parsing patch version number");
    assert_eq!(error(" "), "unexpected character ' ' while parsing major version number");
    assert_eq!(
        VersionReq::parse(">=").unwrap_err().to_string(),
        "unexpected end of input while parsing major version number"
    );
    assert_eq!(Version::parse("7.4.1").unwrap(), Version::new(7, 4, 1));
}
`,
  ),

  "strsim-regression": test(
    "strsim",
    `use strsim::jaro;

#[test]
fn the_window_reaches_equally_far_both_ways() {
    let pairs = [
        ("xy", "xy", 1.0),
        ("xy", "yx", 0.0),
        ("pqrs", "tpuv", 0.5),
        ("pqrs", "tupv", 0.0),
        ("pqrstu", "abpcde", 4.0 / 9.0),
        ("pqrstu", "abcpde", 0.0),
    ];
    for &(a, b, want) in pairs.iter() {
        assert!((jaro(a, b) - want).abs() < 1e-9, "{} {}", a, b);
        assert!((jaro(b, a) - want).abs() < 1e-9, "{} {}", b, a);
    }
}
`,
  ),
};
