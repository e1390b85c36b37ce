language: rust
kind: dependency-changed
title: Update backoff to 2.0
description: Takes the new release of the vendored backoff crate. Our delays stay as they are, doubling from 100 ms up to 5 s.
command: [cargo, test, --offline]
cause: backoff 2.0 counts attempts from 0, where 1.4 counted from 1. The pushes only change the cap.
base:
  Cargo.toml: |
    [package]
    name = "fetcher"
    version = "0.1.0"
    edition = "2021"

    [dependencies]
    backoff = { path = "third_party/backoff" }
  third_party/backoff/Cargo.toml: |
    [package]
    name = "backoff"
    version = "1.4.0"
    edition = "2021"
  third_party/backoff/src/lib.rs: |
    // Vendored. Do not edit.
    pub fn exponential(start: u64, attempt: u32) -> u64 {
        start << (attempt - 1)
    }
  src/lib.rs: |
    /// Milliseconds to wait after this many failures (1 or more).
    pub fn delay(failures: u32) -> u64 {
        backoff::exponential(100, failures).min(5000)
    }
  tests/delay.rs: |
    #[test]
    fn first_retry_is_quick() {
        assert_eq!(fetcher::delay(1), 100);
    }

    #[test]
    fn delay_is_capped() {
        assert_eq!(fetcher::delay(20), 5000);
    }
feature:
  third_party/backoff/Cargo.toml: [["1.4.0", "2.0.0"]]
  third_party/backoff/src/lib.rs: |
    // Vendored. Do not edit.
    pub fn exponential(start: u64, attempt: u32, cap: u64) -> u64 {
        start.saturating_mul(2u64.saturating_pow(attempt)).min(cap)
    }
  src/lib.rs: [["failures).min(5000)", "failures, 5000)"]]
attempts:
  - title: Apply our own cap as well
    edits:
      src/lib.rs: [["failures, 5000)", "failures, 5000).min(5000)"]]
  - title: Clamp the delay at both ends
    edits:
      src/lib.rs: [[".min(5000)", ".clamp(100, 5000)"]]
hidden: |
  #[test]
  fn hidden() {
      let delays: Vec<u64> = (1..=8).map(fetcher::delay).collect();
      assert_eq!(delays, [100, 200, 400, 800, 1600, 3200, 5000, 5000]);
  }
fix:
  src/lib.rs: [["failures, 5000).clamp(100, 5000)", "failures - 1, 5000)"]]
decoy:
  src/lib.rs: [["    backoff::", "    if failures == 1 {\n        return 100;\n    }\n    backoff::"]]
