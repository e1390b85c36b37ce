language: go
kind: leaked-state
title: Print warnings in yellow
description: Like errors, warnings stay plain when NO_COLOR is set.
command: [go, test, ./...]
cause: An older test sets NO_COLOR and never restores it. The pushes only respell the colour's code.
base:
  go.mod: |
    module example.com/term

    go 1.21
  paint.go: |
    package term

    import "os"

    func paint(code, text string) string {
    	if os.Getenv("NO_COLOR") != "" {
    		return text
    	}
    	return "\x1b[" + code + "m" + text + "\x1b[0m"
    }

    func Error(text string) string {
    	return paint("31", text)
    }
  paint_test.go: |
    package term

    import (
    	"os"
    	"testing"
    )

    func TestPlainError(t *testing.T) {
    	os.Setenv("NO_COLOR", "1")
    	if got := Error("disk full"); got != "disk full" {
    		t.Errorf("Error = %q", got)
    	}
    }
feature:
  warning.go: |
    package term

    func Warning(text string) string {
    	return paint("33", text)
    }
  warning_test.go: |
    package term

    import "testing"

    func TestWarning(t *testing.T) {
    	want := "\x1b[33mlow disk\x1b[0m"
    	if got := Warning("low disk"); got != want {
    		t.Errorf("Warning = %q, want %q", got, want)
    	}
    }
attempts:
  - title: Write the escape in octal
    edits:
      paint.go: [['"\x1b[" +', '"\033[" +'], ['"\x1b[0m"', '"\033[0m"']]
  - title: Write the escape as a code point
    edits:
      paint.go: [['"\033[" +', '"\u001b[" +'], ['"\033[0m"', '"\u001b[0m"']]
hidden: |
  package term

  import "testing"

  func TestHidden(t *testing.T) {
  	t.Setenv("NO_COLOR", "")
  	if Warning("a") != "\x1b[33ma\x1b[0m" || Error("b") != "\x1b[31mb\x1b[0m" {
  		t.Fatal("no colour")
  	}
  	t.Setenv("NO_COLOR", "1")
  	if Warning("a") != "a" || Error("b") != "b" {
  		t.Fatal("colour in spite of NO_COLOR")
  	}
  }
mutant:
  warning.go: [['paint("33", text)', "text"]]
fix:
  paint_test.go: [["import (\n\t\"os\"\n\t\"testing\"\n)", 'import "testing"'], ["os.Setenv", "t.Setenv"]]
decoy:
  warning.go: [['paint("33", text)', '"\x1b[33m" + text + "\x1b[0m"']]
