language: go
kind: not-needed
title: Quote a price for an order
description: A quote is the item's current price times the count.
command: [go, test, ./...]
cause: The cache in front of a map saves nothing and keeps old prices. The pushes treat it as a race.
base:
  go.mod: |
    module example.com/shop

    go 1.21
  catalog.go: |
    package shop

    // Catalog holds each item's price in cents.
    type Catalog map[string]int
feature:
  quote.go: |
    package shop

    import "sync"

    var lock sync.RWMutex
    var known = map[string]int{}

    func Quote(c Catalog, item string, count int) int {
    	lock.RLock()
    	defer lock.RUnlock()
    	if _, ok := known[item]; !ok {
    		known[item] = c[item]
    	}
    	return known[item] * count
    }
  quote_test.go: |
    package shop

    import "testing"

    func TestQuote(t *testing.T) {
    	c := Catalog{"pen": 100}
    	if got := Quote(c, "pen", 1); got != 100 {
    		t.Errorf("Quote = %d, want 100", got)
    	}
    	c["pen"] = 120
    	if got := Quote(c, "pen", 2); got != 240 {
    		t.Errorf("Quote = %d, want 240", got)
    	}
    }
attempts:
  - title: Take the write lock
    edits:
      quote.go: [["RLock", "Lock"], ["RUnlock", "Unlock"]]
  - title: Use a plain mutex
    edits:
      quote.go: [["RWMutex", "Mutex"]]
hidden: |
  package shop

  import "testing"

  func TestHidden(t *testing.T) {
  	c := Catalog{}
  	for _, price := range []int{100, 120, 80, 80} {
  		c["ink"] = price
  		if got := Quote(c, "ink", 3); got != price*3 {
  			t.Fatalf("at %d: %d", price, got)
  		}
  	}
  }
fix:
  quote.go: |
    package shop

    func Quote(c Catalog, item string, count int) int {
    	return c[item] * count
    }
decoy:
  quote.go: [["_, ok := known[item]; !ok", "known[item] < c[item]"]]
