package draw

import (
	"bytes"
	"fmt"
	"slices"
)

// Result is what a shop publishes of a finished draw.
type Result struct {
	Commitment []byte
	Shuffle
	// Tickets is how long the shop says that List is.
	Tickets int64
	// List is in the drawn order.
	List []Entry
}

// Verify runs the draw again, and says in what the result differs.
func (r Result) Verify() (faults []string) {
	if sum := Commitment(r.Seed); len(r.Seed) != SeedBytes || !bytes.Equal(sum, r.Commitment) {
		faults = append(faults, fmt.Sprintf("the seed is not the %d bytes behind the commitment %x: its SHA-256 is %x", SeedBytes, r.Commitment, sum))
	}
	if int64(len(r.List)) != r.Tickets {
		faults = append(faults, fmt.Sprintf("the draw is said to have %d tickets, but the list has %d", r.Tickets, len(r.List)))
	}
	return slices.Concat(faults, r.verifyList(), r.verifyOrder())
}

func (r Result) verifyList() (faults []string) {
	sealed := slices.Clone(r.List)
	slices.SortFunc(sealed, func(a, b Entry) int { return a.Ticket.Compare(b.Ticket) })
	seal := NewSeal()
	for i, entry := range sealed {
		seal.Add(entry)
		if i > 0 && entry.Ticket == sealed[i-1].Ticket && faults == nil {
			faults = append(faults, fmt.Sprintf("ticket %s is in the list more than once", entry.Ticket))
		}
	}
	if digest := seal.Digest(); !bytes.Equal(digest, r.Digest) {
		faults = append(faults, fmt.Sprintf("the list's digest is %x, but the draw used %x", digest, r.Digest))
	}
	return faults
}

func (r Result) verifyOrder() []string {
	var before Rank
	for i, entry := range r.List {
		rank := r.Rank(entry.Ticket)
		if rank.Compare(before) < 0 {
			return []string{fmt.Sprintf("the order is wrong: ticket %s, in place %d, belongs ahead of ticket %s", rank.Ticket, i+1, before.Ticket)}
		}
		before = rank
	}
	return nil
}

// Place gives a ticket's place from 1, or 0 if the list lacks it, and how many units those ahead asked for.
func (r Result) Place(ticket Ticket) (place int, unitsAhead int64) {
	for i, entry := range r.List {
		if entry.Ticket == ticket {
			return i + 1, unitsAhead
		}
		unitsAhead += int64(entry.Quantity)
	}
	return 0, 0
}
