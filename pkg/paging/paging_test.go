package paging_test

import (
	"testing"

	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

type key struct {
	At int64
	ID string
}

func TestACursorNamesTheLastItemOfItsPage(t *testing.T) {
	items := []key{{1 << 60, "a"}, {1<<60 + 1, "é "}, {3, "c"}}
	page, cursor := paging.Cut(items, 2, func(k key) key { return k })
	after, limit, err := paging.Parse[key](&pb.Page{Cursor: cursor})
	if len(page) != 2 || err != nil || *after != items[1] || limit != paging.DefaultLimit {
		t.Errorf("page %v, then after %v with limit %d: %v", page, after, limit, err)
	}
	if _, cursor := paging.Cut(items, 3, func(k key) key { return k }); cursor != "" {
		t.Errorf("the last page has the cursor %q", cursor)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(paging.Cursor(key{7, "x"}), int32(1000))
	f.Add(paging.Cursor("of another list"), int32(1))
	f.Add("bnVsbA", int32(0))
	f.Add("!", int32(-1))
	f.Add("", int32(1001))
	f.Fuzz(func(t *testing.T, cursor string, asked int32) {
		after, limit, err := paging.Parse[key](&pb.Page{Cursor: cursor, Limit: asked})
		if err != nil {
			if !problem.Is(err, pb.Code_CODE_INVALID_REQUEST) {
				t.Fatalf("refused with %v, want an invalid request", err)
			}
			return
		}
		if limit < 1 || limit > paging.MaxLimit || (after == nil) != (cursor == "") {
			t.Fatalf("got after %v and limit %d", after, limit)
		}
		if after != nil {
			if again, _, err := paging.Parse[key](&pb.Page{Cursor: paging.Cursor(*after)}); err != nil || *again != *after {
				t.Fatalf("%v came back as %v: %v", after, again, err)
			}
		}
	})
}
