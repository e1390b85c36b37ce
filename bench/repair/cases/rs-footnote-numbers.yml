language: rust
kind: leaked-state
title: Number the footnotes of a page
description: Each page counts its footnotes from 1. A note that is cited again keeps its number.
command: [cargo, test, --offline, --, --test-threads=1]
cause: The list of notes is a static, so the second test's page goes on from the first one's. The pushes treat it as an off-by-one.
base:
  Cargo.toml: |
    [package]
    name = "pages"
    version = "0.1.0"
    edition = "2021"
  src/lib.rs: |
    pub fn heading(text: &str) -> String {
        format!("# {text}")
    }
feature:
  src/lib.rs: [["pub fn heading", "pub mod notes;\n\npub fn heading"]]
  src/notes.rs: |
    use std::sync::Mutex;

    static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

    pub fn numbers(page: &[&str]) -> Vec<usize> {
        let mut notes = NOTES.lock().unwrap();
        let mut result = Vec::new();
        for cited in page {
            if !notes.contains(&cited.to_string()) {
                notes.push(cited.to_string());
            }
            result.push(notes.iter().position(|n| n == cited).unwrap() + 1);
        }
        result
    }
  tests/notes.rs: |
    use pages::notes::numbers;

    #[test]
    fn one_note() {
        assert_eq!(numbers(&["Knuth"]), [1]);
    }

    #[test]
    fn two_notes() {
        assert_eq!(numbers(&["Hoare", "Wirth"]), [1, 2]);
    }
attempts:
  - title: Count the notes before this one
    edits:
      src/notes.rs: [["position(|n| n == cited).unwrap()", "take_while(|n| n != cited).count()"]]
  - title: Search from the end
    edits:
      src/notes.rs: [["take_while(|n| n != cited).count()", "rposition(|n| n == cited).unwrap()"]]
hidden: |
  use pages::notes::numbers;

  #[test]
  fn hidden() {
      assert_eq!(numbers(&["a", "b", "a", "c"]), [1, 2, 1, 3]);
      assert_eq!(numbers(&["c", "d", "d"]), [1, 2, 2]);
  }
fix:
  src/notes.rs:
    - ["use std::sync::Mutex;\n\nstatic NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());\n\n", ""]
    - ["notes = NOTES.lock().unwrap()", "notes: Vec<String> = Vec::new()"]
decoy:
  src/notes.rs: [["notes.iter().rposition(|n| n == cited).unwrap()", "result.len()"]]
