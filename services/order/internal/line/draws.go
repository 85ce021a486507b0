package line

import (
	"context"

	"gorm.io/gorm"

	"example.com/flashsale/internal/draw"
	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// RunDraw implements pb.LineServiceServer. The first seed stands.
func (l *Line) RunDraw(ctx context.Context, request *pb.RunDrawRequest) (*pb.RunDrawResponse, error) {
	if err := checkSaleID(request.SaleId); err != nil {
		return nil, err
	}
	if len(request.Seed) != draw.SeedBytes {
		return nil, problem.Invalid("a seed has %d bytes", draw.SeedBytes)
	}
	h, err := findHead(brief(l.db.Read(ctx)), request.SaleId)
	if err != nil || h.Phase != open {
		return &pb.RunDrawResponse{Done: h.Phase == drawn}, err
	}
	defer l.sealed.Ring()
	return &pb.RunDrawResponse{}, l.db.Transact(ctx, func(tx *gorm.DB) error {
		h, err := lockOrStart(tx, request.SaleId, l.now())
		if err != nil || h.Phase != open {
			return err
		}
		h.seal(request.Seed, l.now())
		return h.save(tx)
	})
}

// GetDraw implements pb.LineServiceServer.
func (l *Line) GetDraw(ctx context.Context, request *pb.GetDrawRequest) (*pb.GetDrawResponse, error) {
	h, err := finishedDraw(l.db.Read(ctx), request.SaleId)
	if err != nil {
		return nil, err
	}
	return &pb.GetDrawResponse{Seed: h.Seed, ListDigest: h.Digest, Tickets: h.Tickets, DrawnAtMs: h.DrawnAtMs}, nil
}

func finishedDraw(tx *gorm.DB, saleID string) (*head, error) {
	h, err := findHead(brief(tx), saleID)
	if err == nil && h.Phase != drawn {
		err = problem.NotFound("finished draw")
	}
	return h, err
}

// spot is a seat's place among the drawn blocks.
type spot struct {
	Block uint32
	Seat  uint16
}

// ListTickets implements pb.LineServiceServer.
func (l *Line) ListTickets(ctx context.Context, request *pb.ListTicketsRequest) (*pb.ListTicketsResponse, error) {
	after, limit, err := paging.Parse[spot](request.Page)
	if err != nil {
		return nil, err
	}
	db := l.db.Read(ctx)
	h, err := finishedDraw(db, request.SaleId)
	if err != nil {
		return nil, err
	}
	var number int64
	var skip int
	if after != nil {
		number, skip = int64(after.Block), int(after.Seat)+1
	}
	var seats []seat
	spots := map[seat]spot{}
	for ; number < h.drawBlocks() && len(seats) <= limit; number, skip = number+1, 0 {
		b, err := h.readBlock(db, number)
		if err != nil {
			return nil, err
		}
		for i := skip; i < len(b.Seats); i++ {
			seats = append(seats, b.Seats[i])
			spots[b.Seats[i]] = spot{uint32(number), uint16(i)}
		}
	}
	seats, cursor := paging.Cut(seats, limit, func(s seat) spot { return spots[s] })
	entries, err := seated(db, h.SaleID, seats)
	if err != nil {
		return nil, err
	}
	tickets := make([]*pb.Ticket, len(entries))
	for i, e := range entries {
		ticket := e.ticket()
		tickets[i] = &pb.Ticket{Ticket: ticket[:], Quantity: e.Quantity}
	}
	return &pb.ListTicketsResponse{Tickets: tickets, NextCursor: cursor}, nil
}
