language: go
kind: wrong-test
title: Count the pages of a listing
description: Pages tells the pager how many links to draw. Every item must be on some page, and no page is empty.
command: [go, test, ./...]
cause: 101 items at 25 a page need 5 pages. The code is right, and the test's row is wrong.
base:
  go.mod: |
    module example.com/pager

    go 1.21
  pager.go: |
    package pager

    // Offset is the index of a page's first item. Pages count from 1.
    func Offset(page, size int) int {
    	return (page - 1) * size
    }
feature:
  pages.go: |
    package pager

    func Pages(items, size int) int {
    	return (items + size - 1) / size
    }
  pages_test.go: |
    package pager

    import "testing"

    func TestPages(t *testing.T) {
    	for _, c := range []struct{ items, size, want int }{
    		{0, 10, 0},
    		{30, 10, 3},
    		{38, 10, 4},
    		{101, 25, 4},
    	} {
    		if got := Pages(c.items, c.size); got != c.want {
    			t.Errorf("Pages(%d, %d) = %d, want %d", c.items, c.size, got, c.want)
    		}
    	}
    }
attempts:
  - title: Use the remainder
    edits:
      pages.go:
        [
          [
            "return (items + size - 1) / size",
            "pages := items / size\n\tif items%size != 0 {\n\t\tpages++\n\t}\n\treturn pages",
          ],
        ]
  - title: Only count a positive remainder
    edits:
      pages.go: [["!= 0", "> 0"]]
hidden: |
  package pager

  import "testing"

  func TestHidden(t *testing.T) {
  	for _, size := range []int{1, 10, 25} {
  		for items := 0; items < 130; items++ {
  			if got := Pages(items, size); got != (items+size-1)/size {
  				t.Fatalf("Pages(%d, %d) = %d", items, size, got)
  			}
  		}
  	}
  }
mutant:
  pages.go: [["pages++", "pages += 0"]]
fix:
  pages_test.go: [["{101, 25, 4}", "{101, 25, 5}"]]
decoy:
  pages.go: [["> 0", "> 1"]]
