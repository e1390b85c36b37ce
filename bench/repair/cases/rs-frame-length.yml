language: rust
kind: not-needed
title: Read a frame's length
description: A frame starts with its length, as two bytes in network order.
command: [cargo, test, --offline]
cause: from_be_bytes already gives a native number, so to_host swaps it a second time. The pushes rewrite the swap.
base:
  Cargo.toml: |
    [package]
    name = "frames"
    version = "0.1.0"
    edition = "2021"
  src/lib.rs: |
    pub const HEADER_BYTES: usize = 2;
feature:
  src/lib.rs: |
    pub const HEADER_BYTES: usize = 2;

    fn to_host(value: u16) -> u16 {
        (value << 8) | (value >> 8)
    }

    pub fn length(frame: &[u8]) -> Option<u16> {
        let header = frame.get(..HEADER_BYTES)?;
        Some(to_host(u16::from_be_bytes([header[0], header[1]])))
    }
  tests/length.rs: |
    #[test]
    fn reads_the_length() {
        assert_eq!(frames::length(&[0, 2, b'h', b'i']), Some(2));
    }
attempts:
  - title: Rotate the bytes
    edits:
      src/lib.rs: [["(value << 8) | (value >> 8)", "value.rotate_left(8)"]]
  - title: Use the standard library's swap
    edits:
      src/lib.rs: [["rotate_left(8)", "swap_bytes()"]]
hidden: |
  #[test]
  fn hidden() {
      assert_eq!(frames::length(&[0, 2]), Some(2));
      assert_eq!(frames::length(&[1, 44]), Some(300));
      assert_eq!(frames::length(&[255, 0]), Some(65280));
      assert_eq!(frames::length(&[7]), None);
  }
fix:
  src/lib.rs:
    - ["fn to_host(value: u16) -> u16 {\n    value.swap_bytes()\n}\n\n", ""]
    - ["to_host(u16::from_be_bytes([header[0], header[1]]))", "u16::from_be_bytes([header[0], header[1]])"]
decoy:
  src/lib.rs: [["value.swap_bytes()", "value & 0xff"]]
