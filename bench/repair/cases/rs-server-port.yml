language: rust
kind: base-moved
title: Read the port from the settings
description: Falls back to 80 when the settings name no port.
command: [cargo, test, --offline]
cause: The branch left main before its reader learnt to drop a comment at the end of a line. The pushes only change how the number is parsed.
base:
  Cargo.toml: |
    [package]
    name = "server"
    version = "0.1.0"
    edition = "2021"
  src/lib.rs: |
    pub mod settings;
  src/settings.rs: |
    pub fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        text.lines()
            .filter_map(|line| line.split_once('='))
            .find(|(name, _)| name.trim() == key)
            .map(|(_, value)| value.trim())
    }
moved:
  title: Allow a comment after a setting
  merged: false
  edits:
    src/settings.rs: [["line.split_once", "line.split('#').next()?.split_once"]]
feature:
  src/lib.rs: |
    pub mod settings;

    pub fn port(text: &str) -> u16 {
        settings::value(text, "port")
            .and_then(|value| value.parse().ok())
            .unwrap_or(80)
    }
  tests/port.rs: |
    #[test]
    fn reads_the_port() {
        let text = "host = shop\nport = 8080 # staging\n";
        assert_eq!(server::port(text), 8080);
    }
attempts:
  - title: Name the number's type
    edits:
      src/lib.rs: [["parse()", "parse::<u16>()"]]
  - title: Parse the port as a decimal
    edits:
      src/lib.rs: [["value.parse::<u16>()", "u16::from_str_radix(value.trim(), 10)"]]
hidden: |
  #[test]
  fn hidden() {
      assert_eq!(server::port("port = 8080 # staging"), 8080);
      assert_eq!(server::port("port = 443 # live"), 443);
      assert_eq!(server::port("port = 30000"), 30000);
      assert_eq!(server::port("# port = 9000\nhost = shop"), 80);
  }
fix:
  src/settings.rs: [["line.split_once", "line.split('#').next()?.split_once"]]
decoy:
  src/lib.rs: [["value.trim()", "value.get(..4)?"]]
