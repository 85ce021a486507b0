package order

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rs/xid"

	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func (w *world) list(filter *pb.OrderFilter, limit int32) (orders []*pb.Order) {
	for page := (&pb.Page{Limit: limit}); ; {
		response := must(w.ListOrders(w.t.Context(), &pb.ListOrdersRequest{Filter: filter, Page: page}))(w.t)
		orders = append(orders, response.Orders...)
		if page.Cursor = response.NextCursor; page.Cursor == "" {
			return orders
		}
	}
}

func (w *world) export(filter *pb.OrderFilter) (orders []*pb.Order) {
	stream := must(w.ExportOrders(w.t.Context(), &pb.ExportOrdersRequest{Filter: filter}))(w.t)
	check(w.t, rpc.Each(stream, func(page *pb.ExportOrdersResponse) error {
		orders = append(orders, page.Orders...)
		return nil
	}))
	return orders
}

func matching(orders []*pb.Order, f *pb.OrderFilter) (ids []string) {
	for _, o := range orders {
		if (f.SaleId == "" || o.SaleId == f.SaleId) && (f.UserId == "" || o.UserId == f.UserId) && (f.State == 0 || o.State == f.State) &&
			o.CreatedAtMs >= f.FromMs && (f.ToMs == 0 || o.CreatedAtMs < f.ToMs) {
			ids = append(ids, o.Id)
		}
	}
	return ids
}

// Some orders are won days after their entry, as from a line, and some carry the time of a fast clock.
func TestEveryFilterFindsExactlyItsOrders(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		lags := []time.Duration{0, 3 * time.Second, 48 * time.Hour, -time.Minute}
		for i := range 24 {
			win := newWin(fmt.Sprint("shopper-", i/2), int64(i+1))
			win.OrderId = pb.OrderID(xid.NewWithTime(w.now().Add(-lags[i/3%len(lags)])).String())
			w.storeIn(newTerms([]string{"sale", "other"}[i%2]), win)
			if i%3 == 0 {
				w.cancel(&pb.OrderRef{OrderId: win.OrderId})
			}
			w.pass(time.Hour + 300*time.Millisecond)
		}
		all := w.export(nil)
		equal(t, "orders", len(all), 24)

		var filters []*pb.OrderFilter
		for _, saleID := range []string{"", "sale"} {
			for _, userID := range []string{"", "shopper-3"} {
				for _, state := range []pb.State{0, pb.State_STATE_HELD, pb.State_STATE_CANCELLED} {
					filters = append(filters, &pb.OrderFilter{SaleId: saleID, UserId: userID, State: state})
				}
			}
		}
		for _, o := range all {
			filters = append(filters, &pb.OrderFilter{FromMs: o.CreatedAtMs}, &pb.OrderFilter{ToMs: o.CreatedAtMs, SaleId: "sale"},
				&pb.OrderFilter{FromMs: o.CreatedAtMs, ToMs: o.CreatedAtMs + 1})
		}
		for _, filter := range filters {
			want := matching(all, filter)
			same(t, fmt.Sprint("export of ", filter), matching(w.export(filter), &pb.OrderFilter{}), want)
			slices.Reverse(want)
			same(t, fmt.Sprint("list of ", filter), matching(w.list(filter, 5), &pb.OrderFilter{}), want)
		}

		_, err := w.ListOrders(t.Context(), &pb.ListOrdersRequest{Filter: &pb.OrderFilter{State: pb.State_STATE_QUEUED}})
		wantProblem(t, err, pb.Code_CODE_INVALID_REQUEST)
	})
}

func TestOrdersOfOneMomentAreListedOnceEach(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.terms.BaseStock = 5100
		w.store(crowd(5100)...)
		for _, filter := range []*pb.OrderFilter{{State: pb.State_STATE_HELD}, {State: pb.State_STATE_HELD, SaleId: "sale"}} {
			for _, orders := range [][]*pb.Order{w.export(filter), w.list(filter, 1000)} {
				equal(t, "orders", len(orders), 5100)
				equal(t, "distinct orders", len(slices.Compact(slices.Sorted(slices.Values(matching(orders, filter))))), 5100)
			}
		}
	})
}
