// Package intake answers the crowd: it issues order codes, admits entries to the queue and reads statuses.
package intake

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
	"example.com/flashsale/services/seckill/internal/ordercode"
	"example.com/flashsale/services/seckill/internal/schedule"
)

// Intake is safe for concurrent use.
type Intake struct {
	Gate     *gate.Gate
	Queue    queue.Publisher
	Schedule *schedule.Schedule
	Codes    *ordercode.Signer
	Orders   pb.OrderServiceClient
	Stock    pb.StockServiceClient
	Line     pb.LineServiceClient
	Log      *slog.Logger

	CodeTTL    time.Duration
	MaxBacklog int
	// Complaints paces the log while a server is away.
	Complaints rate.Sometimes
}

// askTimeout bounds a question that needs SQL. Its caller's batch fails as a whole a little later, and
// the other requests in it should have their answers by then.
const askTimeout = 2 * time.Second

type request interface {
	GetSaleId() string
	GetUserId() string
}

// bySale answers each sale's share of a batch side by side, so that their scripts and messages share
// round trips. A sale that fails has its own requests refused, and no others.
func bySale[Request request, Result any](
	ctx context.Context, in *Intake, requests []Request,
	answer func(ctx context.Context, saleID string, requests []Request) ([]Result, error),
	refuse func(pb.Code) Result,
) ([]Result, error) {
	if len(requests) > pb.MaxBatch {
		return nil, problem.Invalid("a batch holds at most %d requests", pb.MaxBatch)
	}
	results := make([]Result, len(requests))
	shares := map[string][]int{}
	for i, r := range requests {
		if r.GetUserId() == "" || len(r.GetUserId()) > pb.MaxUserIDBytes {
			results[i] = refuse(pb.Code_CODE_INVALID_REQUEST)
			continue
		}
		shares[r.GetSaleId()] = append(shares[r.GetSaleId()], i)
	}

	answerShare := func(saleID string, indexes []int) {
		answers, err := answer(ctx, saleID, pick(requests, indexes))
		if err != nil {
			refusal := refuse(in.refusal(ctx, saleID, err))
			for _, index := range indexes {
				results[index] = refusal
			}
			return
		}
		for i, index := range indexes {
			results[index] = answers[i]
		}
	}
	var sales sync.WaitGroup
	for saleID, indexes := range shares {
		if len(shares) == 1 {
			answerShare(saleID, indexes)
		} else {
			sales.Go(func() { answerShare(saleID, indexes) })
		}
	}
	sales.Wait()
	return results, nil
}

func (in *Intake) refusal(ctx context.Context, saleID string, err error) pb.Code {
	refusal, deliberate := problem.From(err)
	if !deliberate {
		in.Complaints.Do(func() { in.Log.WarnContext(ctx, "answering busy", "sale", saleID, "error", err) })
	}
	return refusal.Code
}

func pick[Item any](items []Item, indexes []int) []Item {
	picked := make([]Item, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}

func userIDs[Item interface{ GetUserId() string }](items []Item) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.GetUserId()
	}
	return ids
}
