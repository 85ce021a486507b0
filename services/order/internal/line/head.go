package line

import (
	"crypto/rand"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/flashsale/internal/draw"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// phase is how far a sale's draw has come. A sale without one stays open.
type phase int8

const (
	open phase = iota
	sealed
	drawn
)

// head is a sale's line as a whole.
type head struct {
	SaleID       string `gorm:"primaryKey"`
	TermsVersion int64
	DrawAtMs     int64
	EndsAtMs     int64

	Waiting int64
	// Smallest is the least quantity in Tallies, or 0 when there is none.
	Smallest   int32
	LastTicket int64
	TailLength int64

	Phase phase
	// Tickets is the length of the draw's list.
	Tickets     int64
	Seed        []byte
	Digest      []byte
	BlocksDrawn int64
	DrawnAtMs   int64
	// DueAtMs is when a node should next take up the draw, or 0 when there is nothing to do.
	DueAtMs int64

	Tallies packed[tally]
	// Leavers left during the shuffle, when the list must not change and their seats in the line may not exist.
	Leavers packed[seat]
}

func (head) TableName() string { return "line_heads" }

const maxIDBytes = 64

func checkSaleID(saleID string) error {
	if saleID == "" || len(saleID) > maxIDBytes {
		return problem.Invalid("a sale id has 1 to %d bytes", maxIDBytes)
	}
	return nil
}

// findHead gives an empty head, without a SaleID, for a sale that has no line.
func findHead(tx *gorm.DB, saleID string) (*head, error) {
	var h head
	return &h, tx.Where("sale_id = ?", saleID).Find(&h).Error
}

// brief leaves out the parts of a head that grow with the line. Such a head must not be saved.
func brief(tx *gorm.DB) *gorm.DB { return tx.Omit("tallies", "leavers") }

func locked(tx *gorm.DB) *gorm.DB {
	return tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate})
}

// lockOrStart locks a sale's head, and makes it first if need be.
func lockOrStart(tx *gorm.DB, saleID string, now time.Time) (*head, error) {
	h, err := findHead(locked(tx), saleID)
	if err != nil || h.exists() {
		return h, err
	}
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&head{SaleID: saleID, EndsAtMs: now.UnixMilli()}).Error; err != nil {
		return nil, err
	}
	return findHead(locked(tx), saleID)
}

func (h *head) exists() bool { return h.SaleID != "" }

func (h *head) save(tx *gorm.DB) error {
	h.Smallest = 0
	for _, t := range h.Tallies {
		h.Smallest = smaller(h.Smallest, t.smallest())
	}
	return tx.Select("*").Updates(h).Error
}

// serving reports whether the order of the line is settled.
func (h *head) serving() bool { return h.Phase == drawn || h.Phase == open && h.DrawAtMs == 0 }

// canServe reports whether so many units are enough for somebody. Screen and NextInLine both ask here,
// so that a newcomer is never refused for a waiter whom nobody would serve.
func (h *head) canServe(units int64) bool {
	return h.serving() && h.Smallest > 0 && int64(h.Smallest) <= units
}

// lags reports whether the terms have news for the head.
func (h *head) lags(terms *pb.Terms) bool {
	return terms.Version >= h.TermsVersion && (terms.DrawAtMs != h.DrawAtMs || terms.EndsAtMs != h.EndsAtMs)
}

func (h *head) follow(terms *pb.Terms, now time.Time) {
	if !h.lags(terms) {
		return
	}
	h.TermsVersion, h.DrawAtMs, h.EndsAtMs = terms.Version, terms.DrawAtMs, terms.EndsAtMs
	if h.DrawAtMs == 0 && h.Phase == open && h.Tickets > 0 {
		// The draw was called off just as its first entries came. Only a shuffle gives them seats.
		seed := make([]byte, draw.SeedBytes)
		rand.Read(seed)
		h.seal(seed, now)
	}
}

func (h *head) seal(seed []byte, now time.Time) {
	h.Phase, h.Seed, h.DueAtMs = sealed, seed, now.UnixMilli()
}

func (h *head) shuffle() draw.Shuffle { return draw.Shuffle{Seed: h.Seed, Digest: h.Digest} }
