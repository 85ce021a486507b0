package activity

import (
	"testing"

	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestStockChangeTakesEffectOncePerKey(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		draft, published := n.create(tea()).GetId(), n.publish(tea())
		for _, id := range []string{draft, published} {
			together(6, func(int) {
				if stock, err := n.changeStock(id, "more", 20); stock != 120 || err != nil {
					t.Errorf("+20 gives %d, %v", stock, err)
				}
			})
			_, err := n.changeStock(id, "more", 21)
			wantRefusal(t, err, pb.Code_CODE_CONFLICT, "+20")
			_, err = n.changeStock(id, "less", -500)
			wantRefusal(t, err, pb.Code_CODE_CONFLICT, "120 are free")
			_, err = n.changeStock(id, "", 1)
			wantRefusal(t, err, pb.Code_CODE_INVALID_REQUEST, "key")
			if stock, err := n.changeStock(id, "less", -10); stock != 110 || err != nil {
				t.Errorf("-10 under the key of a refused change gives %d, %v", stock, err)
			}
		}
		n.wantLog(draft, "sale.create sale.stock sale.stock")
		n.wantLog(published, "sale.create sale.publish sale.stock sale.stock_refused sale.stock")
		if sale := n.get(published); sale.GetBaseStock() != 100 || n.peers.terms(published).GetVersion() != sale.GetVersion() {
			t.Errorf("the sale is %v, and the gate has %v", sale, n.peers.terms(published))
		}
	})
}

func TestStockChangeThatWasCutOffIsFinishedOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.publish(tea())
		n.peers.set(func() { n.peers.loseReply = true })
		_, err := n.changeStock(id, "made", 20)
		wantRefusal(t, err, pb.Code_CODE_BUSY, "stored")
		n.peers.set(func() { n.peers.away, n.peers.loseReply = true, false })
		_, err = n.changeStock(id, "not made", 3)
		wantRefusal(t, err, pb.Code_CODE_BUSY, "stored")

		n.nowMs.Add(hourMs)
		wantRefusal(t, n.service.server.Stock.CatchUp(t.Context()), pb.Code_CODE_BUSY, "stored")
		n.wantGauge("flashsale_stock_changes_overdue", 2)
		n.peers.set(func() { n.peers.away = false })
		nodes := []*node{n, n.start()}
		together(len(nodes), func(i int) {
			if err := nodes[i].service.server.Stock.CatchUp(t.Context()); err != nil {
				t.Error(err)
			}
		})

		if stock := n.catalogue(0).GetSales()[0].GetStock(); stock != 123 {
			t.Errorf("the stock is %d, want 123", stock)
		}
		n.wantGauge("flashsale_stock_changes_overdue", 0)
		n.wantLog(id, "sale.create sale.publish sale.stock sale.stock")
	})
}

func TestRefundShowsInTheStockAndBlocksNoEdit(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.publish(tea())
		n.peers.set(func() { n.peers.shifts[id] = &pb.Shift{Retired: 2} })
		must(t, n.edit(id, func(s *pb.Sale) { s.Title = "Green tea" }))
		if sale := n.list(&pb.ListSalesRequest{})[0]; sale.GetStock() != 98 || sale.GetTitle() != "Green tea" {
			t.Errorf("got %v", sale)
		}
	})
}
