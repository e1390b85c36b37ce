language: rust
kind: see-saw
title: Blend two colour channels
description: The blend is the mean of the two values, rounded down.
command: [cargo, test, --offline]
cause: Adding first overflows a byte, and halving first loses the odd bits. The sum needs a wider type.
base:
  Cargo.toml: |
    [package]
    name = "pixels"
    version = "0.1.0"
    edition = "2021"
  src/lib.rs: |
    pub fn invert(value: u8) -> u8 {
        255 - value
    }
feature:
  src/lib.rs: [["value\n}\n", "value\n}\n\npub fn blend(a: u8, b: u8) -> u8 {\n    (a + b) / 2\n}\n"]]
  tests/blend.rs: |
    use pixels::blend;

    #[test]
    fn blends() {
        assert_eq!(blend(3, 5), 4);
        assert_eq!(blend(200, 100), 150);
    }
attempts:
  - title: Halve before adding
    edits:
      src/lib.rs: [["(a + b) / 2", "a / 2 + b / 2"]]
  - title: Add first again, without overflow
    edits:
      src/lib.rs: [["a / 2 + b / 2", "a.saturating_add(b) / 2"]]
hidden: |
  #[test]
  fn hidden() {
      for a in 0..=255u8 {
          for b in 0..=255u8 {
              assert_eq!(pixels::blend(a, b) as u32, (a as u32 + b as u32) / 2);
          }
      }
  }
fix:
  src/lib.rs: [["a.saturating_add(b) / 2", "((u16::from(a) + u16::from(b)) / 2) as u8"]]
decoy:
  src/lib.rs: [["a.saturating_add(b) / 2", "a / 2 + b / 2 + a % 2"]]
