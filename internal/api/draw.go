package api

import (
	"encoding/hex"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Draw is what is public of a sale's draw. Bytes are in hexadecimal.
type Draw struct {
	Commitment string    `json:"commitment"`
	DrawAt     time.Time `json:"draw_at"`
	Done       bool      `json:"done"`
	// The rest is there once the draw is done.
	Seed       string    `json:"seed,omitempty"`
	ListDigest string    `json:"list_digest,omitempty"`
	Tickets    *int64    `json:"tickets,omitempty"`
	DrawnAt    time.Time `json:"drawn_at,omitzero"`
}

// NewDraw shows a sale's draw. The result is nil until the draw is done.
func NewDraw(sale *pb.Sale, result *pb.GetDrawResponse) Draw {
	draw := Draw{Commitment: hex.EncodeToString(sale.DrawCommitment), DrawAt: Time(sale.DrawAtMs)}
	if result != nil {
		draw.Done, draw.Tickets, draw.DrawnAt = true, new(result.Tickets), Time(result.DrawnAtMs)
		draw.Seed, draw.ListDigest = hex.EncodeToString(result.Seed), hex.EncodeToString(result.ListDigest)
	}
	return draw
}

// Ticket is an entry in the public list of a draw.
type Ticket struct {
	Ticket   string `json:"ticket"`
	Quantity int32  `json:"quantity"`
}

// NewTicket converts a service's ticket.
func NewTicket(ticket *pb.Ticket) Ticket {
	return Ticket{hex.EncodeToString(ticket.Ticket), ticket.Quantity}
}

// OwnTicket tells a shopper which ticket of the draw is theirs.
type OwnTicket struct {
	Ticket string `json:"ticket"`
}
