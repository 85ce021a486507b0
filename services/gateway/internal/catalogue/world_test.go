package catalogue_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
)

var errAway = errors.New("the service is away")

// world plays the other services, so that a test can lose a push or delay an answer at an exact moment
// of a synctest bubble's clock. The end-to-end tests run the cache against the real ones.
type world struct {
	pb.ActivityServiceClient
	pb.SeckillServiceClient
	pb.StockServiceClient
	*catalogue.Catalogue
	t      *testing.T
	pushes chan *pb.WatchFlagsResponse // nil breaks the stream

	mu                        sync.Mutex
	feed                      []*pb.Sale
	flags                     map[string]*pb.Flag
	holders                   []uint32
	activityAway, seckillAway bool
	flagDelay                 time.Duration
	feedReads, ledgerReads    int
	holderOffsets             []int64
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, pushes: make(chan *pb.WatchFlagsResponse), flags: map[string]*pb.Flag{}}
		w.Catalogue = catalogue.New(catalogue.Deps{Activity: w, Seckill: w, Stock: w, Log: slog.New(slog.DiscardHandler)})
		var running sync.WaitGroup
		running.Go(func() { w.Run(t.Context()) })
		t.Cleanup(running.Wait)
		pass(time.Second / 2)
		test(t, w)
	})
}

// pass moves the bubble's clock, and lets all that is due by then finish.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (w *world) set(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func listing(id string, startsIn, endsIn time.Duration) *pb.Sale {
	return &pb.Sale{
		Id: id, Published: true, Version: 1, Currency: "CNY", Price: 990, Stock: 10, BaseStock: 10, Limit: 1,
		StartsAtMs: time.Now().Add(startsIn).UnixMilli(), EndsAtMs: time.Now().Add(endsIn).UnixMilli(),
	}
}

func (w *world) publish(sales ...*pb.Sale) { w.set(func() { w.feed = append(w.feed, sales...) }) }

// open publishes the sale "s", and has its flag read.
func (w *world) open(available int64, holders ...string) *catalogue.Sale {
	w.publish(listing("s", -time.Hour, time.Hour))
	w.set(func() { w.flags["s"] = &pb.Flag{SaleId: "s", Loaded: true, Generation: 1, Stock: 10, TermsVersion: 1} })
	w.flag(func(f *pb.Flag) { f.Available = available }, holders...)
	sale := w.find("s")
	w.show(sale)
	return sale
}

// flag changes the flag of "s" in Redis, and gives the push that would tell of it.
func (w *world) flag(change func(*pb.Flag), newHolders ...string) *pb.WatchFlagsResponse {
	w.mu.Lock()
	defer w.mu.Unlock()
	flag, settled := proto.CloneOf(w.flags["s"]), api.Map(newHolders, pb.Fingerprint)
	flag.Version++
	change(flag)
	if flag.Generation != w.flags["s"].Generation {
		w.holders = nil
	}
	w.holders = append(w.holders, settled...)
	flag.Holders = int64(len(w.holders))
	w.flags["s"] = flag
	return &pb.WatchFlagsResponse{Flag: flag, Settled: settled}
}

func (w *world) push(push *pb.WatchFlagsResponse) {
	w.pushes <- push
	synctest.Wait()
}

func (w *world) find(id string) *catalogue.Sale {
	w.t.Helper()
	sale, err := w.Find(w.t.Context(), id)
	if err != nil {
		w.t.Fatal(err)
	}
	return sale
}

func (w *world) show(sale *catalogue.Sale) (shown api.Sale) {
	w.t.Helper()
	reply := httptest.NewRecorder()
	w.Show(w.t.Context(), sale, time.Now()).Write(reply, httptest.NewRequest(http.MethodGet, "/", nil))
	if err := json.Unmarshal(reply.Body.Bytes(), &shown); err != nil {
		w.t.Fatal(err)
	}
	return shown
}

func (w *world) GetCatalogue(_ context.Context, in *pb.GetCatalogueRequest, _ ...grpc.CallOption) (*pb.GetCatalogueResponse, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.feedReads++
	if w.activityAway {
		return nil, errAway
	}
	end := min(int(in.AfterRevision)+1000, len(w.feed))
	return &pb.GetCatalogueResponse{Sales: w.feed[in.AfterRevision:end], Revision: int64(end), More: end < len(w.feed)}, nil
}

func (w *world) GetFlags(_ context.Context, in *pb.GetFlagsRequest, _ ...grpc.CallOption) (*pb.GetFlagsResponse, error) {
	w.mu.Lock()
	away, delay := w.seckillAway, w.flagDelay
	flags := api.Map(in.SaleIds, func(id string) *pb.Flag {
		if flag := w.flags[id]; flag != nil {
			return flag
		}
		return &pb.Flag{SaleId: id}
	})
	w.mu.Unlock()
	if away {
		return nil, errAway
	}
	time.Sleep(delay)
	return &pb.GetFlagsResponse{Flags: flags}, nil
}

func (w *world) GetHolders(_ context.Context, in *pb.GetHoldersRequest, _ ...grpc.CallOption) (*pb.GetHoldersResponse, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holderOffsets = append(w.holderOffsets, in.Offset)
	rest := w.holders[min(int(in.Offset), len(w.holders)):]
	return &pb.GetHoldersResponse{Generation: w.flags["s"].Generation, Fingerprints: slices.Clone(rest[:min(len(rest), 2)])}, nil
}

func (w *world) GetShifts(_ context.Context, in *pb.GetShiftsRequest, _ ...grpc.CallOption) (*pb.GetShiftsResponse, error) {
	return &pb.GetShiftsResponse{Shifts: map[string]*pb.Shift{in.SaleIds[0]: {Retired: 1}}}, nil
}

func (w *world) GetLedger(context.Context, *pb.GetLedgerRequest, ...grpc.CallOption) (*pb.GetLedgerResponse, error) {
	w.set(func() { w.ledgerReads++ })
	return &pb.GetLedgerResponse{Paid: 7}, nil
}

type pushStream struct {
	grpc.ClientStream
	done   <-chan struct{}
	pushes chan *pb.WatchFlagsResponse
}

func (w *world) WatchFlags(ctx context.Context, _ *pb.WatchFlagsRequest, _ ...grpc.CallOption) (pb.SeckillService_WatchFlagsClient, error) {
	return pushStream{done: ctx.Done(), pushes: w.pushes}, nil
}

func (pushStream) Header() (metadata.MD, error) { return metadata.MD{}, nil }

func (s pushStream) Recv() (*pb.WatchFlagsResponse, error) {
	select {
	case push := <-s.pushes:
		if push != nil {
			return push, nil
		}
	case <-s.done:
	}
	return nil, errAway
}
