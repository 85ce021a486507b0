package gate

import (
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// View is a sale as Redis had it when a script ended. Times are Redis's, in Unix milliseconds.
type View struct {
	Flag *pb.Flag
	// Terms is nil until they have been put into force.
	Terms *pb.Terms
	// Workable is false while the sale is not loaded, and while a rebuild is unfinished.
	Workable bool
	NowMs    int64
	// Admitted counts the entries that were let in, and AdmittedMs is when the last one was.
	Admitted, AdmittedMs int64
	// OldestMs is about when the entry at the head of the backlog was admitted.
	OldestMs int64
	// DrainedMs is when the latest check that the worker has finished was queued.
	DrainedMs int64
	// Drift is how many more free units SQL had at the last count. CountedMs is when it first had, or
	// with no drift, when that count was.
	CountedMs, Drift int64
	// ShiftVersion is the stock change that the list was built for.
	ShiftVersion int64
	// Lined is whether anybody may be in the line. Drawn is whether the draw has given out its units.
	Lined, Drawn bool
	OpenClaims   int64
}

// parseView reads what describe in prelude.lua writes.
func parseView(saleID, numbers, terms string) (*View, error) {
	view, flag := &View{}, &pb.Flag{SaleId: saleID}
	var loaded, workable, claimed, lined, drawn int64
	targets := [...]*int64{
		&loaded, &workable, &view.NowMs, &flag.Entrants, &view.OpenClaims,
		&flag.Generation, &flag.Version, &flag.Available, &flag.Stock, &flag.TermsVersion, &flag.Holders, &view.Admitted, &view.AdmittedMs,
		&claimed, &view.OldestMs, &view.DrainedMs, &view.CountedMs, &view.Drift, &view.ShiftVersion, &lined, &drawn,
	}
	for _, target := range targets {
		var number string
		var err error
		number, numbers, _ = strings.Cut(numbers, " ")
		if *target, err = strconv.ParseInt(number, 10, 64); err != nil {
			return nil, fmt.Errorf("read the state of sale %s: %w", saleID, err)
		}
	}
	view.Workable, view.Lined, view.Drawn = workable == 1, lined == 1, drawn == 1
	flag.Loaded, flag.Backlog = loaded == 1, view.Admitted-claimed
	if view.Flag = flag; !flag.Loaded {
		view.Flag = &pb.Flag{SaleId: saleID}
	}
	if terms != "" {
		view.Terms = &pb.Terms{}
		if err := proto.Unmarshal([]byte(terms), view.Terms); err != nil {
			return nil, fmt.Errorf("read the terms of sale %s: %w", saleID, err)
		}
	}
	return view, nil
}

// DrawPending reports whether the sale has a draw that has not given out its units yet.
func (v *View) DrawPending() bool { return v.Terms.GetDrawAtMs() != 0 && !v.Drawn }

// Unfinished reports whether some shopper's answer still depends on a check.
func (v *View) Unfinished() bool {
	return !v.Workable || v.AdmittedMs+PublishGrace.Milliseconds() >= v.DrainedMs || v.DrawPending() && v.Terms.DrawAtMs < v.Terms.EndsAtMs
}

// LineFirst reports whether there are free units, and a line that may want them.
func (v *View) LineFirst() bool { return v.Lined && v.Flag.Available > 0 && !v.DrawPending() }
