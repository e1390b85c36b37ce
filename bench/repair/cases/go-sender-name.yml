language: go
kind: see-saw
title: Shorten the sender's name for the gateway
description: The gateway limits the name's size in bytes, and refuses text that is not UTF-8. Keep as much of the name as fits.
command: [go, test, ./...]
cause: Cutting by bytes splits a character, and cutting by characters passes the limit. The cut must step back to a character's start.
base:
  go.mod: |
    module example.com/sms

    go 1.21
  message.go: |
    package sms

    type Message struct {
    	Sender, Text string
    }
feature:
  fit.go: |
    package sms

    func Fit(name string, limit int) string {
    	if len(name) <= limit {
    		return name
    	}
    	return name[:limit]
    }
  fit_test.go: |
    package sms

    import (
    	"testing"
    	"unicode/utf8"
    )

    func TestFit(t *testing.T) {
    	got := Fit("Zoë Brandt", 3)
    	if len(got) > 3 {
    		t.Errorf("%q has %d bytes", got, len(got))
    	}
    	if !utf8.ValidString(got) {
    		t.Errorf("%q is not UTF-8", got)
    	}
    }
attempts:
  - title: Cut by characters
    edits:
      fit.go: [["name[:limit]", "string([]rune(name)[:limit])"]]
  - title: Cut by bytes again
    edits:
      fit.go: [["string([]rune(name)[:limit])", "string([]byte(name)[:limit])"]]
hidden: |
  package sms

  import "testing"

  func TestHidden(t *testing.T) {
  	for limit, want := range []string{"", "a", "a", "aë", "aë", "aë", "aë€", "aë€b", "aë€bc", "aë€bc"} {
  		if got := Fit("aë€bc", limit); got != want {
  			t.Fatalf("Fit to %d = %q, want %q", limit, got, want)
  		}
  	}
  }
fix:
  fit.go:
    - ["package sms\n", "package sms\n\nimport \"strings\"\n"]
    - ["string([]byte(name)[:limit])", 'strings.ToValidUTF8(name[:limit], "")']
decoy:
  fit.go: [["string([]byte(name)[:limit])", "name[:limit-1]"]]
