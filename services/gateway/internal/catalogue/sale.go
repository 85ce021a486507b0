package catalogue

import (
	"sync"
	"sync/atomic"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Sale is a published sale and all that this node knows of it.
type Sale struct {
	ID string

	view  atomic.Pointer[view]
	shown atomic.Pointer[encoded]

	// mu makes the writers of view take turns, and guards reading.
	mu sync.Mutex
	// reading is closed when the read of the flag that is under way ends, and is nil between reads.
	reading         chan struct{}
	fetchingHolders atomic.Bool
	waiters         waiters
}

// view is a consistent picture of a sale. It is replaced, never changed.
type view struct {
	listing *pb.Sale
	terms   *pb.Terms

	// flag is nil until it is first read.
	flag *pb.Flag
	// readAt is when the last good read of the flag began, or zero while the flag is in doubt.
	readAt time.Time
	// doubts counts the times that it came into doubt, so that a read can tell if it was overtaken.
	doubts   int
	failedAt time.Time
	holders  *holders
	// final stands in for the flag of a sale that has left Redis.
	final *pb.Flag
}

// Listing gives the sale as the activity service last told it. The caller must not change it.
func (s *Sale) Listing() *pb.Sale { return s.view.Load().listing }

func (s *Sale) change(edit func(*view)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.view.Load()
	edit(&next)
	s.view.Store(&next)
}

func (s *Sale) setListing(listing *pb.Sale) {
	s.change(func(v *view) {
		v.listing, v.terms, v.final = listing, listing.Terms(), nil
		// The change may have been one of stock.
		v.doubt()
	})
}

// doubt has the flag read again before it is shown or trusted.
func (v *view) doubt() {
	v.readAt = time.Time{}
	v.doubts++
}

func (v *view) pastGate(now time.Time) bool {
	return now.UnixMilli() >= v.terms.EndsAtMs+pb.GateKeep.Milliseconds()
}
