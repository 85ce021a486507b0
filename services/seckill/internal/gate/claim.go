package gate

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Bid is an entry, with the moment that decides whether it came in time.
type Bid struct {
	*pb.Entry
	AtMs int64
	// Total is the sale's count of admissions up to this one.
	Total int64
}

// Claims is what became of some bids. The rest have lost, or were repeats.
type Claims struct {
	// Wins are all of the sale's provisional orders, those of earlier calls too.
	Wins []*pb.Win
	// ToLine are the ids of the entries that should join the line.
	ToLine map[string]bool
	// Holders are the shoppers from the line who have an order already.
	Holders []string
}

// Turn says whose bids they are.
type Turn string

const (
	// Newcomers claim nothing while the view's LineFirst holds.
	Newcomers Turn = "newcomers"
	// AfterLine is newcomers, when the line has just been served.
	AfterLine Turn = "after_line"
	// Line is those who have waited.
	Line Turn = "line"
)

// Claim pops units for up to pb.MaxBatch bids, in order.
func (g *Gate) Claim(ctx context.Context, saleID string, turn Turn, bids []Bid) (*View, Claims, error) {
	args := append(make([]any, 0, 4+3*len(bids)), string(turn), nil, nil, nil)
	fingerprints := make([]byte, 0, fingerprintBytes*len(bids))
	var total, wanted int64
	var asks askWriter
	for i := range bids {
		bid := &bids[i]
		fingerprints = appendFingerprint(fingerprints, bid.UserId)
		args = append(args, &bid.UserId, &bid.Id, asks.text(bid.Entry, bid.AtMs))
		total, wanted = max(total, bid.Total), wanted+int64(bid.Quantity)
	}
	args[1], args[2], args[3] = total, wanted, fingerprints

	view, list, err := g.run(ctx, &g.claim, saleID, args)
	if err != nil {
		return nil, Claims{}, err
	}
	if !view.Workable {
		return nil, Claims{}, ErrLost
	}
	claims := Claims{Wins: make([]*pb.Win, 0, len(list)/2), ToLine: map[string]bool{}}
	for i := 0; i+1 < len(list); i += 2 {
		userID, answer := list[i], list[i+1]
		switch entryID, toLine := strings.CutPrefix(answer, "line "); {
		case toLine:
			claims.ToLine[entryID] = true
		case answer == "holder":
			claims.Holders = append(claims.Holders, userID)
		default:
			win, err := parseClaim(userID, answer)
			if err != nil {
				return nil, Claims{}, err
			}
			claims.Wins = append(claims.Wins, win)
		}
	}
	return view, claims, nil
}

func parseClaim(userID, claim string) (*pb.Win, error) {
	fields := strings.Fields(claim)
	if len(fields) < 4 {
		return nil, fmt.Errorf("claim %q is cut short", claim)
	}
	numbers := make([]int64, len(fields)-2)
	for i, field := range fields[2:] {
		var err error
		if numbers[i], err = strconv.ParseInt(field, 10, 64); err != nil {
			return nil, fmt.Errorf("read claim %q: %w", claim, err)
		}
	}
	return &pb.Win{OrderId: pb.OrderID(fields[0]), UserId: userID, FromLine: fields[1] == "1", Price: numbers[0], Units: numbers[1:]}, nil
}
