package intake

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/rs/xid"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
)

// Enter implements pb.SeckillServiceServer.
func (in *Intake) Enter(ctx context.Context, batch *pb.EnterRequest) (*pb.EnterResponse, error) {
	statuses, err := bySale(ctx, in, batch.Requests, in.enter, refused)
	return &pb.EnterResponse{Statuses: statuses}, err
}

func (in *Intake) enter(ctx context.Context, saleID string, requests []*pb.EntryRequest) ([]*pb.Status, error) {
	statuses := make([]*pb.Status, len(requests))
	entries, indexes := make([]*pb.Entry, 0, len(requests)), make([]int, 0, len(requests))
	now := time.Now()
	for i, request := range requests {
		price, genuine := in.Codes.Check(request.Code, request.UserId, saleID, now.UnixMilli())
		switch {
		case !genuine:
			statuses[i] = refused(pb.Code_CODE_BAD_CODE)
		case request.Quantity < 1 || request.Quantity > pb.MaxLimit:
			statuses[i] = refused(pb.Code_CODE_INVALID_REQUEST)
		default:
			indexes = append(indexes, i)
			entries = append(entries, &pb.Entry{
				Id: xid.NewWithTime(now).String(), UserId: request.UserId, Quantity: request.Quantity, Price: price, JoinLine: request.JoinLine,
			})
		}
	}
	if len(entries) == 0 {
		return statuses, nil
	}

	view, records, err := in.admit(ctx, saleID, entries, false)
	if errors.Is(err, gate.ErrLost) {
		view, records, err = in.readOutsideGate(ctx, saleID, userIDs(entries))
	}
	if err != nil {
		return nil, err
	}
	if err := in.admitAddressed(ctx, saleID, entries, records); err != nil {
		return nil, err
	}
	for i, status := range in.statuses(ctx, view, userIDs(entries), records) {
		if status.Refusal == pb.Code_CODE_UNSPECIFIED && mayEnter(status.State) {
			// The shopper has no live entry, and got no new one: the sale is over or far off, or they
			// have only now been found to have left the line.
			status = refused(cmp.Or(view.Terms.Refusal(view.NowMs), pb.Code_CODE_BUSY))
		}
		statuses[indexes[i]] = status
	}
	return statuses, nil
}

// admit marks entries in Redis, and returns when the broker has those that are queued.
func (in *Intake) admit(ctx context.Context, saleID string, entries []*pb.Entry, haveAddresses bool) (*gate.View, []gate.Record, error) {
	intake := gate.Intake{MaxBacklog: in.MaxBacklog, HaveAddresses: haveAddresses}
	if in.Queue.Ready() != nil {
		// Nobody gets in, but a holder still finds their order.
		intake.MaxBacklog = 0
	}
	view, records, err := in.Gate.Admit(ctx, saleID, intake, entries)
	if err != nil {
		return nil, nil, err
	}

	admission := &pb.Admission{AtMs: view.NowMs, Total: view.Admitted, Entries: make([]*pb.Entry, 0, len(entries))}
	for i, record := range records {
		if record.State == pb.State_STATE_QUEUED {
			entries[i].Id = record.EntryID
			admission.Entries = append(admission.Entries, entries[i])
		}
	}
	if len(admission.Entries) == 0 {
		return view, records, nil
	}
	if err := in.Queue.Publish(ctx, &pb.Work{SaleId: saleID, Kind: &pb.Work_Admission{Admission: admission}}); err != nil {
		// The marks stay, as the message may yet arrive. If it does not, a later check voids them.
		refusal := in.refusal(ctx, saleID, err)
		for i := range records {
			if records[i].State == pb.State_STATE_QUEUED {
				records[i] = gate.Record{Refusal: refusal}
			}
		}
	}
	return view, records, nil
}

// admitAddressed gives a second try to those whom only automatic checkout's need of an address kept out.
func (in *Intake) admitAddressed(ctx context.Context, saleID string, entries []*pb.Entry, records []gate.Record) error {
	var asked, addressed []int
	for i, record := range records {
		if record.Refusal == pb.Code_CODE_ADDRESS_REQUIRED {
			asked = append(asked, i)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	ask, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	found, err := in.Orders.CheckAddresses(ask, &pb.CheckAddressesRequest{UserIds: userIDs(pick(entries, asked))})
	if err != nil {
		return err
	}
	for i, has := range found.HasDefault {
		if has {
			addressed = append(addressed, asked[i])
		}
	}
	_, admitted, err := in.admit(ctx, saleID, pick(entries, addressed), true)
	for i, record := range admitted {
		records[addressed[i]] = record
	}
	return err
}
