package catalogue_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func TestUnknownIDsShareFewReads(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var crowd sync.WaitGroup
		for i := range 1000 {
			crowd.Go(func() {
				time.Sleep(time.Duration(i) * time.Millisecond)
				if _, err := w.Find(t.Context(), fmt.Sprint("guess", i)); !problem.Is(err, pb.Code_CODE_NOT_FOUND) {
					t.Errorf("got %v, want not_found", err)
				}
			})
		}
		crowd.Wait()
		w.set(func() {
			if w.feedReads > 25 {
				t.Errorf("1,000 guesses in a second made %d reads", w.feedReads)
			}
		})
	})
}

func TestCatalogueOutlastsTheActivityService(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.open(3)
		w.set(func() { w.activityAway = true })
		pass(time.Minute)
		if err := w.Ready(); err != nil || w.show(w.find("s")).Available != 3 {
			t.Errorf("the sale is not shown as it was, or the node is not ready: %v", err)
		}
		if _, err := w.Find(t.Context(), "perhaps-new"); !problem.Is(err, pb.Code_CODE_BUSY) {
			t.Errorf("an id that cannot be looked up gives %v, want busy", err)
		}
	})
}

func TestShownStockIsAtMostASecondOldWithoutPushes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		sale := w.open(3)
		before := w.Show(t.Context(), sale, time.Now())
		pass(time.Second)
		if w.Show(t.Context(), sale, time.Now()) != before {
			t.Error("a sale that has not changed was encoded again")
		}
		w.flag(func(f *pb.Flag) { f.Available = 0 })
		pass(time.Second)
		if got := w.show(sale); got.Available != 0 || got.State != api.SaleSoldOut {
			t.Errorf("the sale is %s with %d available", got.State, got.Available)
		}
	})
}

func TestFinishedSaleAsksTheLedgerOnceAndLaterLeaves(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		endedAgo := pb.CatalogueKeep - 5*time.Minute
		w.publish(listing("old", -endedAgo-time.Hour, -endedAgo))
		for range 3 {
			if got := w.show(w.find("old")); got.Stock != 9 || got.Available != 2 || got.State != api.SaleEnded {
				t.Errorf("the sale is %s with %d of %d left, want ended with 2 of 9", got.State, got.Available, got.Stock)
			}
			pass(2 * time.Minute)
		}
		if w.ledgerReads != 1 {
			t.Errorf("the ledger was read %d times", w.ledgerReads)
		}
		pass(time.Minute)
		if _, err := w.Find(t.Context(), "old"); !problem.Is(err, pb.Code_CODE_NOT_FOUND) {
			t.Errorf("a sale past its keep gives %v", err)
		}
	})
}

func (w *world) listAll(filter catalogue.Filter, limit int32) (ids []string) {
	w.t.Helper()
	for page := (&pb.Page{Limit: limit}); ; {
		sales, cursor, err := w.List(w.t.Context(), filter, page, time.Now())
		if err != nil || len(sales) > int(limit) {
			w.t.Fatalf("a page of %d: %v", len(sales), err)
		}
		reply := httptest.NewRecorder()
		httpio.WritePublicList(reply, httptest.NewRequest(http.MethodGet, "/", nil), sales, cursor, 1)
		var list api.List[struct{ ID string }]
		if err := json.Unmarshal(reply.Body.Bytes(), &list); err != nil {
			w.t.Fatal(err)
		}
		for _, sale := range list.Items {
			ids = append(ids, sale.ID)
		}
		if page.Cursor = list.NextCursor; page.Cursor == "" {
			return ids
		}
	}
}

func TestPagesHoldEachMatchOnceInOrder(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		// More are in their window than one page sifts, many share a start, and later rounds move earlier sales.
		random, sales := rand.New(rand.NewPCG(1, 2)), map[string]*pb.Sale{}
		for range 3 {
			for range 2500 {
				start := time.Duration(random.IntN(10)-8) * time.Hour
				sale := listing(fmt.Sprint(random.IntN(6000)), start, start+time.Duration(4+random.IntN(12))*time.Hour)
				sale.Paused = random.IntN(20) == 0
				sales[sale.Id] = sale
				w.publish(sale)
				w.set(func() { w.flags[sale.Id] = &pb.Flag{Loaded: true, Available: random.Int64N(8)} })
			}
			if err := w.Refresh(t.Context()); err != nil {
				t.Fatal(err)
			}
		}

		for _, filter := range []catalogue.Filter{
			{}, {EndsAfterMs: time.Now().Add(5 * time.Hour).UnixMilli()}, {State: api.SaleScheduled},
			{State: api.SaleOpen}, {State: api.SaleSoldOut}, {State: api.SalePaused}, {State: api.SaleEnded},
		} {
			var want []string
			for id, sale := range sales {
				if sale.EndsAtMs > filter.EndsAfterMs && (filter.State == "" || filter.State == api.StateOfSale(sale, w.flags[id], time.Now())) {
					want = append(want, id)
				}
			}
			slices.Sort(want)
			slices.SortStableFunc(want, func(a, b string) int { return int(sales[a].StartsAtMs - sales[b].StartsAtMs) })
			if got := w.listAll(filter, 700); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%+v lists %d sales, which are not the %d wanted", filter, len(got), len(want))
			}
		}
	})
}

func TestHundredThousandSalesAreLoaded(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for i := range 100_000 {
			w.publish(listing(fmt.Sprint(i), time.Duration(100_000-i)*time.Hour, time.Duration(100_001-i)*time.Hour))
		}
		w.find("99999")
		last := catalogue.Filter{EndsAfterMs: time.Now().Add(99_999 * time.Hour).UnixMilli()}
		if got, want := w.listAll(last, 100), []string{"1", "0"}; !slices.Equal(got, want) {
			t.Errorf("the last sales are %v, want %v", got, want)
		}
	})
}
