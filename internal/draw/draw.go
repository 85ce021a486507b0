// Package draw is the arithmetic of a checkable draw. The order service runs it, and anyone can run it
// again on what the shop publishes. docs/fairness.md specifies it, so it must not change.
package draw

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
)

const (
	// SeedBytes is the length of a seed.
	SeedBytes = 32
	// MaxTickets is the length of the longest list.
	MaxTickets = 10_000_000
)

// Commitment is what a sale publishes of its seed before anyone enters.
func Commitment(seed []byte) []byte {
	sum := sha256.Sum256(seed)
	return sum[:]
}

// Ticket stands for an entry in public. It starts with the entry's number in the order of arrival, so
// that a list of any length is sealed in one pass with no sorting. The rest comes from the entry's id,
// never from the shopper's name, which could be guessed and tried against it.
type Ticket [16]byte

// NewTicket gives an entry's ticket.
func NewTicket(number uint32, entryID string) Ticket {
	var ticket Ticket
	sum := sha256.Sum256([]byte(entryID))
	binary.BigEndian.PutUint32(ticket[:], number)
	copy(ticket[4:], sum[:])
	return ticket
}

// ParseTicket is the inverse of String.
func ParseTicket(text string) (Ticket, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != len(Ticket{}) {
		return Ticket{}, fmt.Errorf("a ticket is %d hexadecimal digits, and %.40q is not", 2*len(Ticket{}), text)
	}
	return Ticket(raw), nil
}

func (t Ticket) String() string { return hex.EncodeToString(t[:]) }

// Compare orders tickets as the sealed list does.
func (t Ticket) Compare(other Ticket) int { return bytes.Compare(t[:], other[:]) }

// Entry is one line of the sealed list.
type Entry struct {
	Ticket   Ticket
	Quantity uint32
}

// Seal computes the digest of a list.
type Seal struct {
	sum    hash.Hash
	record []byte
}

// NewSeal starts with an empty list.
func NewSeal() *Seal { return &Seal{sum: sha256.New()} }

// Add takes the entries in the order of their tickets.
func (s *Seal) Add(entry Entry) {
	s.record = binary.BigEndian.AppendUint32(append(s.record[:0], entry.Ticket[:]...), entry.Quantity)
	s.sum.Write(s.record)
}

// Digest covers the entries added so far.
func (s *Seal) Digest() []byte { return s.sum.Sum(nil) }

// Shuffle is the order that a seed gives to a sealed list. With the digest in it, no place is known
// before the list is final, even to someone who has the seed.
type Shuffle struct {
	Seed, Digest []byte
}

// Lot is a ticket's random number. The lowest comes first.
func (s Shuffle) Lot(ticket Ticket) uint64 {
	input := make([]byte, 0, SeedBytes+sha256.Size+len(Ticket{}))
	sum := sha256.Sum256(append(append(append(input, s.Seed...), s.Digest...), ticket[:]...))
	return binary.BigEndian.Uint64(sum[:])
}

// Rank sorts a ticket into the drawn order.
type Rank struct {
	Lot    uint64
	Ticket Ticket
}

// Rank gives a ticket's rank.
func (s Shuffle) Rank(ticket Ticket) Rank { return Rank{s.Lot(ticket), ticket} }

// Compare orders by lot, and equal lots by ticket.
func (r Rank) Compare(other Rank) int {
	if r.Lot != other.Lot {
		return cmp.Compare(r.Lot, other.Lot)
	}
	return r.Ticket.Compare(other.Ticket)
}
