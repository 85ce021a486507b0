package line

import (
	"context"
	"slices"

	"gorm.io/gorm"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// NextInLine implements pb.LineServiceServer.
func (l *Line) NextInLine(ctx context.Context, request *pb.NextInLineRequest) (*pb.NextInLineResponse, error) {
	terms := request.GetTerms()
	if err := checkSaleID(terms.GetSaleId()); err != nil {
		return nil, err
	}
	h, err := findHead(brief(l.db.Read(ctx)), terms.SaleId)
	if err != nil {
		return nil, err
	}
	var picked []*pb.Entry
	// A rise in price can drop a whole line, which takes many short transactions.
	for again := h.exists() && (h.lags(terms) || h.canServe(request.Available)); again; {
		err := l.db.Transact(ctx, func(tx *gorm.DB) (err error) {
			picked, again = nil, false
			if h, err = findHead(locked(tx), terms.SaleId); err != nil || !h.exists() {
				return err
			}
			lagged := h.lags(terms)
			h.follow(terms, l.now())
			var outdated []*entry
			if picked, outdated, err = h.pick(tx, terms, request.Available); err != nil || len(outdated) == 0 && !lagged {
				return err
			}
			again = len(outdated) >= pb.MaxBatch
			if err := h.remove(tx, outdated, dropped); err != nil {
				return err
			}
			return h.save(tx)
		})
		if err != nil {
			return nil, err
		}
	}
	return &pb.NextInLineResponse{Entries: picked, AnyoneWaits: h.Waiting > 0}, nil
}

// pick walks the line from the front, until the units are given out or it has a batch of either kind:
// entries to serve, and entries whose turn has come but which today's terms rule out.
func (h *head) pick(tx *gorm.DB, terms *pb.Terms, free int64) (picked []*pb.Entry, outdated []*entry, err error) {
	if !h.serving() {
		return nil, nil, nil
	}
	for _, t := range h.Tallies {
		if int64(t.smallest()) > free {
			continue
		}
		b, err := h.readBlock(tx, t.block())
		if err != nil {
			return nil, nil, err
		}
		fitting := slices.DeleteFunc(b.Seats, func(s seat) bool { return !s.taken() || int64(s.quantity()) > free })
		entries, err := seated(tx, h.SaleID, fitting)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range entries {
			switch {
			case int64(e.Quantity) > free:
			case e.Price < terms.Price || e.Quantity > terms.Limit:
				outdated = append(outdated, e)
			default:
				picked = append(picked, e.proto())
				free -= int64(e.Quantity)
			}
			if len(picked) == pb.MaxBatch || len(outdated) == pb.MaxBatch {
				return picked, outdated, nil
			}
		}
	}
	return picked, outdated, nil
}
