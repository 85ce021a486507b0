package line

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/flashsale/internal/draw"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const (
	// lease is how long other nodes leave a draw alone after a sign of life. It only saves work: the
	// result follows from the sealed list, so two nodes that both run a draw store the same.
	lease = 3 * time.Second
	// passBlocks is how many blocks one pass over the list fills: two million seats in 40 MB.
	passBlocks = 8192
)

// runDueDraws takes up each sealed draw that no other node is working on.
func (l *Line) runDueDraws(ctx context.Context) error {
	var due []*head
	if err := brief(l.db.Read(ctx)).Where("due_at_ms BETWEEN 1 AND ?", l.now().UnixMilli()).Order("tickets").Find(&due).Error; err != nil {
		return err
	}
	var failures []error
	for _, h := range due {
		run := shuffler{line: l, head: h}
		if err := run.finish(ctx); err != nil && !errors.Is(err, errTakenOver) {
			failures = append(failures, fmt.Errorf("draw of sale %s: %w", h.SaleID, err))
		}
	}
	return errors.Join(failures...)
}

var errTakenOver = errors.New("another node has the draw")

// shuffler takes one draw from wherever it stands to its end.
type shuffler struct {
	line *Line
	// head is as this node last stored or read it.
	head    *head
	renewAt time.Time
}

func (s *shuffler) finish(ctx context.Context) error {
	if err := s.keepLease(ctx); err != nil {
		return err
	}
	if s.head.Phase == sealed {
		began := s.line.now()
		if err := s.shuffle(ctx); err != nil {
			return err
		}
		took := s.line.now().Sub(began)
		s.line.drawSeconds.Observe(took.Seconds())
		s.line.log.InfoContext(ctx, "a draw is done", "sale", s.head.SaleID, "tickets", s.head.Tickets, "seconds", took.Seconds())
	}
	check := &pb.Work{SaleId: s.head.SaleID, Kind: &pb.Work_Check{Check: &pb.Check{}}}
	if err := s.line.queue.Publish(ctx, check); err != nil {
		return err
	}
	return s.step(ctx, func(_ *gorm.DB, h *head) error {
		h.DueAtMs = 0
		return nil
	})
}

// step stores some progress and renews the lease, unless another node has stored any meanwhile.
func (s *shuffler) step(ctx context.Context, change func(*gorm.DB, *head) error) error {
	var h *head
	err := s.line.db.Transact(ctx, func(tx *gorm.DB) (err error) {
		if h, err = findHead(locked(tx), s.head.SaleID); err != nil {
			return err
		}
		if h.DueAtMs != s.head.DueAtMs {
			return errTakenOver
		}
		h.DueAtMs = max(h.DueAtMs+1, s.line.now().Add(lease).UnixMilli())
		if err := change(tx, h); err != nil {
			return err
		}
		return h.save(tx)
	})
	if err == nil {
		s.head, s.renewAt = h, s.line.now().Add(lease/3)
	}
	return err
}

func (s *shuffler) keepLease(ctx context.Context) error {
	if s.line.now().Before(s.renewAt) {
		return nil
	}
	return s.step(ctx, func(*gorm.DB, *head) error { return nil })
}

func (s *shuffler) shuffle(ctx context.Context) error {
	if len(s.head.Digest) == 0 {
		if err := s.digestList(ctx); err != nil {
			return err
		}
	}
	for s.head.BlocksDrawn < s.head.drawBlocks() {
		if err := s.fillBlocks(ctx); err != nil {
			return err
		}
	}
	return s.step(ctx, func(tx *gorm.DB, h *head) error {
		leavers, err := seated(tx, h.SaleID, h.Leavers)
		if err != nil {
			return err
		}
		h.Phase, h.DrawnAtMs, h.Leavers = drawn, s.line.now().UnixMilli(), nil
		return h.reseat(tx, leavers, vacate)
	})
}

func (s *shuffler) digestList(ctx context.Context) error {
	seal := draw.NewSeal()
	err := s.scan(ctx, func(ticket draw.Ticket, listed seat) {
		seal.Add(draw.Entry{Ticket: ticket, Quantity: uint32(listed.quantity())})
	})
	if err != nil {
		return err
	}
	return s.step(ctx, func(_ *gorm.DB, h *head) error {
		h.Digest = seal.Digest()
		return nil
	})
}

// drawnSeat sorts as draw.Rank does, in less memory: seats, like tickets, start with the entry's number.
type drawnSeat struct {
	lot  uint64
	seat seat
}

func (a drawnSeat) compare(b drawnSeat) int {
	return cmp.Or(cmp.Compare(a.lot, b.lot), cmp.Compare(a.seat, b.seat))
}

// fillBlocks makes one pass over the list, and stores as many of the next blocks as memory allows.
func (s *shuffler) fillBlocks(ctx context.Context) error {
	first, shuffle := s.head.BlocksDrawn, s.head.shuffle()
	piles := make([][]drawnSeat, min(s.line.passBlocks, s.head.drawBlocks()-first))
	for i := range piles {
		// Four standard deviations of room, so that hardly a pile has to grow.
		piles[i] = make([]drawnSeat, 0, blockSeats+blockSeats/4)
	}
	err := s.scan(ctx, func(ticket draw.Ticket, listed seat) {
		lot := shuffle.Lot(ticket)
		if i := s.head.blockOfLot(lot) - first; i >= 0 && i < int64(len(piles)) {
			piles[i] = append(piles[i], drawnSeat{lot, listed})
		}
	})
	if err != nil {
		return err
	}
	for some := range slices.Chunk(piles, blocksPerStatement) {
		blocks := make([]*block, len(some))
		for i, pile := range some {
			slices.SortFunc(pile, drawnSeat.compare)
			blocks[i] = &block{SaleID: s.head.SaleID, Number: s.head.BlocksDrawn + int64(i), Seats: make([]seat, len(pile))}
			for j, d := range pile {
				blocks[i].Seats[j] = d.seat
			}
		}
		err := s.step(ctx, func(tx *gorm.DB, h *head) error {
			h.BlocksDrawn += int64(len(blocks))
			return h.writeBlocks(tx, blocks)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scan visits the sealed list in the order of its tickets.
func (s *shuffler) scan(ctx context.Context, visit func(draw.Ticket, seat)) error {
	for from := int64(listStart); from <= listStart+s.head.LastTicket/blockSeats; from += blocksPerStatement {
		var blocks []*block
		err := s.line.db.Read(ctx).Where("sale_id = ? AND number >= ? AND number < ?", s.head.SaleID, from, from+blocksPerStatement).
			Order("number").Find(&blocks).Error
		if err != nil {
			return err
		}
		for _, b := range blocks {
			for i, listed := range b.Seats {
				if listed.taken() {
					visit(b.ticket(i), listed)
				}
			}
		}
		if err := s.keepLease(ctx); err != nil {
			return err
		}
	}
	return nil
}
