package line

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"example.com/flashsale/internal/draw"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const (
	// maxWaiting keeps a head's tallies to about 300 kB, and a draw to five passes.
	maxWaiting = draw.MaxTickets
	// The SQLite driver binds a statement's values in quadratic time.
	entriesPerInsert = 200
)

// JoinLine implements pb.LineServiceServer.
func (l *Line) JoinLine(ctx context.Context, request *pb.JoinLineRequest) (*pb.JoinLineResponse, error) {
	terms := request.GetTerms()
	if err := checkSaleID(terms.GetSaleId()); err != nil {
		return nil, err
	}
	var joined, turnedAway int
	err := l.db.Transact(ctx, func(tx *gorm.DB) error {
		h, err := lockOrStart(tx, terms.SaleId, l.now())
		if err != nil {
			return err
		}
		h.follow(terms, l.now())
		entries, err := h.newEntries(tx, request.Admissions)
		if err != nil {
			return err
		}
		joined = int(min(int64(len(entries)), l.maxWaiting-h.Waiting))
		turnedAway = len(entries) - joined
		if err := h.add(tx, entries[:joined]); err != nil {
			return err
		}
		return h.save(tx)
	})
	if err != nil {
		return nil, err
	}
	l.joins.Add(float64(joined))
	if turnedAway > 0 {
		l.log.WarnContext(ctx, "the line is full", "sale", terms.SaleId, "turned_away", turnedAway)
	}
	return &pb.JoinLineResponse{}, nil
}

// newEntries picks out the entries that have not joined before, of shoppers who do not wait already,
// and takes those shoppers' names off their earlier entries.
func (h *head) newEntries(tx *gorm.DB, admissions []*pb.Admission) ([]*entry, error) {
	var offered []*entry
	var entryIDs, userIDs []string
	for _, admission := range admissions {
		for _, e := range admission.Entries {
			if !wellFormed(e) {
				continue
			}
			offered = append(offered, &entry{
				SaleID: h.SaleID, EntryID: e.Id, UserID: e.UserId, Quantity: e.Quantity, Price: e.Price, State: waiting,
				HasTicket: h.Phase == open && admission.AtMs < h.DrawAtMs,
			})
			entryIDs, userIDs = append(entryIDs, e.Id), append(userIDs, e.UserId)
		}
	}
	repeats, err := findIn[entry](tx, h.SaleID, byEntryID, entryIDs)
	if err != nil {
		return nil, err
	}
	earlier, err := findIn[entry](tx, h.SaleID, byUserID, userIDs)
	if err != nil {
		return nil, err
	}

	known, waits, joins := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, e := range repeats {
		known[e.EntryID] = true
	}
	for _, e := range earlier {
		waits[e.UserID] = waits[e.UserID] || e.State == waiting
	}
	var fresh []*entry
	for _, e := range offered {
		if !known[e.EntryID] && !waits[e.UserID] && !joins[e.UserID] {
			known[e.EntryID], joins[e.UserID] = true, true
			fresh = append(fresh, e)
		}
	}
	replaced := slices.DeleteFunc(earlier, func(e *entry) bool { return !joins[e.UserID] || e.HasTicket })
	return fresh, updateEntries(tx, replaced, "user_id", "")
}

func wellFormed(e *pb.Entry) bool {
	return e.Id != "" && len(e.Id) <= maxIDBytes &&
		e.UserId != "" && len(e.UserId) <= pb.MaxUserIDBytes &&
		e.Quantity >= 1 && e.Quantity <= pb.MaxLimit
}

// add numbers entries, and seats them in the draw's list or in the tail.
func (h *head) add(tx *gorm.DB, entries []*entry) error {
	if len(entries) == 0 {
		return nil
	}
	for _, e := range entries {
		if e.HasTicket {
			h.Tickets++
			h.LastTicket++
			e.Number = h.LastTicket
		} else {
			e.Number = tailStart + h.TailLength
			h.TailLength++
		}
	}
	h.Waiting += int64(len(entries))
	if err := tx.CreateInBatches(entries, entriesPerInsert).Error; err != nil {
		return err
	}
	return h.reseat(tx, entries, sit)
}
