language: rust
kind: other-file
title: Offer the latest release
description: The updater picks the highest version that the server lists.
command: [cargo, test, --offline]
cause: The derived order compares fields as they are declared, and Version declares build first. The pushes only change how the maximum is taken.
base:
  Cargo.toml: |
    [package]
    name = "updater"
    version = "0.1.0"
    edition = "2021"
  src/lib.rs: |
    pub mod version;
  src/version.rs: |
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Version {
        pub build: u32,
        pub major: u32,
        pub minor: u32,
    }

    impl Version {
        pub fn new(major: u32, minor: u32, build: u32) -> Self {
            Self { major, minor, build }
        }
    }
feature:
  src/lib.rs: |
    pub mod version;
    use version::Version;

    pub fn latest(listed: &[Version]) -> Option<Version> {
        listed.iter().copied().max()
    }
  tests/latest.rs: |
    use updater::{latest, version::Version};

    #[test]
    fn picks_the_highest() {
        let listed = [Version::new(2, 0, 1), Version::new(1, 4, 7)];
        assert_eq!(latest(&listed), Some(Version::new(2, 0, 1)));
    }
attempts:
  - title: Sort, then take the last
    edits:
      src/lib.rs:
        [
          [
            "listed.iter().copied().max()",
            "let mut all = listed.to_vec();\n    all.sort();\n    all.last().copied()",
          ],
        ]
  - title: Sort downwards, then take the first
    edits:
      src/lib.rs: [["sort()", "sort_by(|a, b| b.cmp(a))"], ["last()", "first()"]]
hidden: |
  use updater::{latest, version::Version};

  #[test]
  fn hidden() {
      let rising = [(1, 4, 7), (2, 0, 9), (2, 1, 0), (2, 1, 3)].map(|(a, b, c)| Version::new(a, b, c));
      for end in 1..=4 {
          let mut listed = rising[..end].to_vec();
          assert_eq!(latest(&listed), Some(rising[end - 1]));
          listed.reverse();
          assert_eq!(latest(&listed), Some(rising[end - 1]));
      }
      assert_eq!(latest(&[]), None);
  }
fix:
  src/version.rs:
    [["    pub build: u32,\n", ""], ["    pub minor: u32,\n", "    pub minor: u32,\n    pub build: u32,\n"]]
decoy:
  src/lib.rs: [["b.cmp(a)", "b.major.cmp(&a.major)"]]
