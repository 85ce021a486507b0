package gate

import (
	"fmt"

	pb "example.com/flashsale/proto/flashsale/v1"
)

type ask struct {
	price, atMs int64
	quantity    int32
	joinLine    bool
}

// askWriter spells what entries ask, for asks in prelude.lua. Redis pays for every argument, and a run of
// entries mostly asks the same, so the four values go as one text that is written once.
type askWriter struct {
	last    ask
	spelled *string
}

func (w *askWriter) text(entry *pb.Entry, atMs int64) *string {
	if next := (ask{entry.Price, atMs, entry.Quantity, entry.JoinLine}); next != w.last || w.spelled == nil {
		w.last, w.spelled = next, new(fmt.Sprintf("%d %d %t %d", next.price, next.quantity, next.joinLine, next.atMs))
	}
	return w.spelled
}
