language: go
kind: other-file
title: Show each option's share of the votes
description: Whole percentages, rounded down. A poll without votes shows 0 everywhere.
command: [go, test, ./...]
cause: Vote has a value receiver, so it counts Total on a copy. The pushes blame integer division.
base:
  go.mod: |
    module example.com/poll

    go 1.21
  poll.go: |
    package poll

    type Poll struct {
    	Votes map[string]int
    	Total int
    }

    func New() *Poll {
    	return &Poll{Votes: map[string]int{}}
    }

    func (p Poll) Vote(option string) {
    	p.Votes[option]++
    	p.Total++
    }
feature:
  share.go: |
    package poll

    func Share(p *Poll, option string) int {
    	if p.Total == 0 {
    		return 0
    	}
    	return p.Votes[option] * 100 / p.Total
    }
  share_test.go: |
    package poll

    import "testing"

    func TestShare(t *testing.T) {
    	p := New()
    	p.Vote("tea")
    	p.Vote("coffee")
    	if got := Share(p, "tea"); got != 50 {
    		t.Errorf("Share = %d, want 50", got)
    	}
    }
attempts:
  - title: Divide as floats
    edits:
      share.go: [["p.Votes[option] * 100 / p.Total", "int(float64(p.Votes[option]*100) / float64(p.Total))"]]
  - title: Convert before multiplying
    edits:
      share.go: [["[option]*100)", "[option]) * 100"]]
hidden: |
  package poll

  import "testing"

  func TestHidden(t *testing.T) {
  	p := New()
  	if Share(p, "tea") != 0 {
  		t.Fatal("a share without votes")
  	}
  	for _, option := range []string{"tea", "tea", "coffee", "tea"} {
  		p.Vote(option)
  	}
  	if tea, coffee := Share(p, "tea"), Share(p, "coffee"); tea != 75 || coffee != 25 {
  		t.Fatalf("tea %d, coffee %d", tea, coffee)
  	}
  }
fix:
  poll.go: [["(p Poll)", "(p *Poll)"]]
decoy:
  share.go: [["\tif p.Total", "\tp.Total = len(p.Votes)\n\tif p.Total"]]
