package activity

import (
	"context"
	"errors"
	"sync"

	"google.golang.org/grpc"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

var errAway = errors.New("the service is away")

// peers stands in for the seckill and order services, which this one may not import.
// The end-to-end tests run it beside the real ones.
type peers struct {
	pb.SeckillServiceClient
	pb.StockServiceClient

	mu sync.Mutex
	// away fails every call. loseReply fails a stock change after making it.
	away, loseReply bool
	loaded          map[string]*pb.Terms
	entrants        int64
	shifts          map[string]*pb.Shift
	usedKeys        map[string]bool
	// unfinished is what the gate says of every sale.
	unfinished bool
}

func newPeers() *peers {
	return &peers{loaded: map[string]*pb.Terms{}, shifts: map[string]*pb.Shift{}, usedKeys: map[string]bool{}}
}

func (p *peers) set(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *peers) terms(saleID string) (terms *pb.Terms) {
	p.set(func() { terms = p.loaded[saleID] })
	return terms
}

func (p *peers) flag(saleID string) *pb.Flag {
	terms := p.loaded[saleID]
	return &pb.Flag{SaleId: saleID, Loaded: terms != nil, TermsVersion: terms.GetVersion(), Entrants: p.entrants}
}

func (p *peers) SyncSales(_ context.Context, request *pb.SyncSalesRequest, _ ...grpc.CallOption) (*pb.SyncSalesResponse, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.away {
		return nil, errAway
	}
	answer := &pb.SyncSalesResponse{}
	for _, terms := range request.GetSales() {
		if terms.GetVersion() > p.loaded[terms.GetSaleId()].GetVersion() {
			p.loaded[terms.GetSaleId()] = terms
		}
		flag := p.flag(terms.GetSaleId())
		flag.Unfinished = p.unfinished
		answer.Flags = append(answer.Flags, flag)
	}
	return answer, nil
}

func (p *peers) GetFlags(_ context.Context, request *pb.GetFlagsRequest, _ ...grpc.CallOption) (*pb.GetFlagsResponse, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.away {
		return nil, errAway
	}
	answer := &pb.GetFlagsResponse{}
	for _, id := range request.GetSaleIds() {
		answer.Flags = append(answer.Flags, p.flag(id))
	}
	return answer, nil
}

func (p *peers) ShiftStock(_ context.Context, request *pb.ShiftStockRequest, _ ...grpc.CallOption) (*pb.ShiftStockResponse, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.away {
		return nil, errAway
	}
	id, delta := request.GetSaleId(), request.GetDelta()
	if shift, key := p.shifts[id], id+request.GetKey(); !p.usedKeys[key] {
		if free := shift.Stock(request.GetBaseStock()); -delta > free {
			return nil, problem.Conflict("%d are free", free)
		}
		p.usedKeys[key] = true
		p.shifts[id] = &pb.Shift{Added: shift.GetAdded() + max(delta, 0), Retired: shift.GetRetired() - min(delta, 0), Version: shift.GetVersion() + 1}
	}
	if p.loseReply {
		return nil, errAway
	}
	return &pb.ShiftStockResponse{Shift: p.shifts[id]}, nil
}

func (p *peers) GetShifts(_ context.Context, request *pb.GetShiftsRequest, _ ...grpc.CallOption) (*pb.GetShiftsResponse, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.away {
		return nil, errAway
	}
	answer := &pb.GetShiftsResponse{Shifts: map[string]*pb.Shift{}}
	for _, id := range request.GetSaleIds() {
		if shift := p.shifts[id]; shift != nil {
			answer.Shifts[id] = shift
		}
	}
	return answer, nil
}
