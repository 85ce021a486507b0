package order

import (
	"context"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
)

func TestANodeFrozenInMidTransactionLosesItsLocks(t *testing.T) {
	t.Parallel()
	db := must(sqldb.OpenMySQL(servertest.MySQL(t), nil))(t)
	t.Cleanup(func() { _ = db.Close() })
	w := &world{t: t, db: db, terms: newTerms("sale")}
	w.node = w.newNode(Config{})
	ref := w.hold("ann", 1)

	frozen, thaw := context.WithCancel(t.Context())
	locked := make(chan struct{})
	var node sync.WaitGroup
	defer node.Wait()
	defer thaw()
	node.Go(func() {
		err := w.service.store.Change(t.Context(), []string{ref.OrderId}, func(_ *gorm.DB, orders map[string]*life.Order, now int64) error {
			close(locked)
			<-frozen.Done()
			_ = orders[ref.OrderId].Cancel(now)
			return nil
		})
		if err == nil {
			t.Error("the frozen node committed after it woke")
		}
	})
	<-locked

	w.pass(holdSeconds * time.Second)
	servertest.Await(t, "another sweep frees the unit", func() bool { w.sweep(); return w.taken() == 0 })
	thaw()
	node.Wait()
	w.wantState(w.get(ref), pb.State_STATE_EXPIRED)
}
