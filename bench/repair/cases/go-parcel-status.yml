language: go
kind: base-moved
title: Show a parcel's current status
description: The current status is the last one that was recorded.
command: [go, test, ./...]
cause: The branch merged a main that keeps the history newest first. The pushes find the last element in other ways.
base:
  go.mod: |
    module example.com/parcel

    go 1.21
  parcel.go: |
    package parcel

    type Parcel struct {
    	History []string
    }

    func (p *Parcel) Record(status string) {
    	p.History = append(p.History, status)
    }
moved:
  title: Match the order of the tracking page
  merged: true
  edits:
    parcel.go: [["append(p.History, status)", "append([]string{status}, p.History...)"]]
feature:
  status.go: |
    package parcel

    func (p *Parcel) Status() string {
    	if len(p.History) == 0 {
    		return "unknown"
    	}
    	return p.History[len(p.History)-1]
    }
  status_test.go: |
    package parcel

    import "testing"

    func TestStatus(t *testing.T) {
    	var p Parcel
    	p.Record("packed")
    	p.Record("shipped")
    	if got := p.Status(); got != "shipped" {
    		t.Errorf("Status = %q, want shipped", got)
    	}
    }
attempts:
  - title: Walk to the end of the history
    edits:
      status.go:
        [
          [
            "return p.History[len(p.History)-1]",
            "last := \"\"\n\tfor _, status := range p.History {\n\t\tlast = status\n\t}\n\treturn last",
          ],
        ]
  - title: Walk the history by index
    edits:
      status.go: [["_, status := range", "i := range"], ["last = status", "last = p.History[i]"]]
hidden: |
  package parcel

  import "testing"

  func TestHidden(t *testing.T) {
  	var p Parcel
  	if p.Status() != "unknown" {
  		t.Fatal("a status without a history")
  	}
  	for _, status := range []string{"packed", "shipped", "delivered"} {
  		p.Record(status)
  		if p.Status() != status || p.History[0] != status {
  			t.Fatalf("after %s: %s, %v", status, p.Status(), p.History)
  		}
  	}
  }
fix:
  status.go:
    [
      [
        "last := \"\"\n\tfor i := range p.History {\n\t\tlast = p.History[i]\n\t}\n\treturn last",
        "return p.History[0]",
      ],
    ]
decoy:
  parcel.go: [["append([]string{status}, p.History...)", "append(p.History, status)"]]
