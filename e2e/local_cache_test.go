package e2e

import (
	"testing"

	"github.com/redis/go-redis/v9"

	"example.com/flashsale/e2e/shop"
)

func TestGatewayThatStartsInMidSaleSellsAndStopsLikeTheOthers(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers, shop.Nodes(shop.Gateway, 2))
	newcomer, viaNewcomer := s.Nodes(shop.Gateway)[1], shop.Via(1)
	newcomer.Kill()
	sale := s.OpenSale(t, shop.Stock(3))
	holder := s.NewShopper()
	order := holder.Win(t, sale)

	s.Restart(t, newcomer)
	s.NewShopper().With(viaNewcomer).Win(t, sale)

	newcomer.Kill()
	s.NewShopper().Win(t, sale)
	s.Restart(t, newcomer)
	s.AwaitAvailable(t, sale, 0)
	shop.Equal(t, "a latecomer's answer", s.NewShopper().With(viaNewcomer).Buy(sale).Refusal, shop.SoldOutCode)
	shop.Equal(t, "the holder's order", holder.With(viaNewcomer).Buy(sale).OrderID, order.ID)
	s.Audit(t, sale)
}

func TestGatewayThatMissesAFlagCatchesUp(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers, shop.Nodes(shop.Gateway, 2))
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Port.Addr()})
	defer client.Close()
	deaf, viaDeaf := s.Nodes(shop.Gateway)[1], shop.Via(1)
	// A frozen gateway cannot subscribe again, so what is published meanwhile never reaches it.
	unheard := func(change func()) {
		deaf.Freeze()
		defer deaf.Thaw()
		if cut, err := client.ClientKillByFilter(t.Context(), "TYPE", "pubsub").Result(); err != nil || cut == 0 {
			t.Fatalf("cut %d subscriptions: %v", cut, err)
		}
		change()
	}
	sale := s.OpenSale(t, shop.Stock(1))

	unheard(func() { s.NewShopper().Win(t, sale) })
	s.AwaitAvailable(t, sale, 0)
	shop.Equal(t, "a latecomer's answer", s.NewShopper().With(viaDeaf).Buy(sale).Refusal, shop.SoldOutCode)

	unheard(func() {
		s.Admin.ChangeStock(sale.ID, +1, "one-more").OK(t)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 2, Available: 1, Held: 1})
	})
	s.AwaitAvailable(t, sale, 1)
	s.NewShopper().With(viaDeaf).Win(t, sale)
	s.Audit(t, sale)
}
