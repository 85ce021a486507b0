package order

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func (w *world) shift(key string, delta int64) (*pb.Shift, error) {
	response, err := w.ShiftStock(w.t.Context(), &pb.ShiftStockRequest{SaleId: "sale", BaseStock: w.terms.BaseStock, Key: key, Delta: delta})
	return response.GetShift(), err
}

// readSale joins the pages of ReadSale.
func (w *world) readSale() *pb.ReadSaleResponse {
	stream := must(w.ReadSale(w.t.Context(), &pb.ReadSaleRequest{SaleId: "sale"}))(w.t)
	all := must(stream.Recv())(w.t)
	check(w.t, rpc.Each(stream, func(page *pb.ReadSaleResponse) error {
		all.Holdings, all.RetiredUnits = append(all.Holdings, page.Holdings...), append(all.RetiredUnits, page.RetiredUnits...)
		return nil
	}))
	return all
}

func TestAStockChangeTakesEffectOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.terms.BaseStock = 10
		add := func() error { _, err := w.shift("more", 20); return err }
		together(t, add, add, add, add)

		shifts := must(w.GetShifts(t.Context(), &pb.GetShiftsRequest{SaleIds: []string{"sale", "other"}}))(t).Shifts
		equal(t, "sales with a shift", len(shifts), 1)
		equal(t, "stock", shifts["sale"].Stock(10), 30)
		equal(t, "version", shifts["sale"].Version, 1)
		same(t, "verdicts", verdicts(w.store(newWin("ann", 30), newWin("bob", 31))), []string{"STORED", "UNITS_TAKEN"})

		for delta, want := range map[int64]pb.Code{21: pb.Code_CODE_CONFLICT, 0: pb.Code_CODE_INVALID_REQUEST, math.MinInt64: pb.Code_CODE_INVALID_REQUEST} {
			_, err := w.shift("more", delta)
			wantProblem(t, err, want)
		}
		_, err := w.shift("too many", pb.MaxStock-29)
		wantProblem(t, err, pb.Code_CODE_CONFLICT)
		w.audit()
	})
}

func TestACutTakesOnlyFreeUnits(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.terms.BaseStock = 10
		w.hold("ann", 1, 9)

		_, err := w.shift("too deep", -9)
		wantProblem(t, err, pb.Code_CODE_CONFLICT)
		if !strings.Contains(err.Error(), "8 are free") {
			t.Errorf("the refusal %q does not say how many are free", err)
		}
		equal(t, "stock", must(w.shift("cut", -3))(t).Stock(10), 7)
		same(t, "retired", w.readSale().RetiredUnits, []int64{7, 8, 10})
		same(t, "verdicts", verdicts(w.store(newWin("bob", 8), newWin("cat", 6))), []string{"UNITS_TAKEN", "STORED"})
		w.audit()
	})
}

func TestReadSaleGivesEveryOrderAndRetiredUnitOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.terms.BaseStock = 13_000
		if shift := w.readSale().Shift; shift == nil || shift.Version != 0 {
			t.Fatalf("an untouched sale has the shift %v", shift)
		}
		w.store(crowd(2000)...)
		w.storeIn(newTerms("other"), newWin("ann", 1))
		must(w.shift("cut", -10_500))(t)

		sale := w.readSale()
		var ids []string
		for _, holding := range sale.Holdings {
			ids = append(ids, holding.OrderId)
		}
		equal(t, "in order of id", slices.IsSorted(ids), true)
		equal(t, "orders", len(slices.Compact(ids)), 2000)
		equal(t, "retired units", len(slices.Compact(sale.RetiredUnits)), 10_500)
		equal(t, "lowest retired unit", sale.RetiredUnits[0], 2501)
		equal(t, "units taken", w.taken(), 12_500)
	})
}

func TestTheAuditNamesEachKindOfDamage(t *testing.T) {
	for want, damage := range map[string]string{
		"not recorded as its own": "DELETE FROM order_units WHERE unit = 2",
		"which is not live":       "UPDATE orders SET state = 9 WHERE user_id = 'ann'",
		"two live orders":         "UPDATE orders SET user_id = 'ann', attempt = 2 WHERE user_id = 'bob'",
		"win number 3":            "UPDATE orders SET attempt = 3 WHERE user_id = 'bob'",
		"units run from 1 to":     "UPDATE order_units SET unit = 5001 WHERE unit = 3",
		"the stock was lowered":   "INSERT INTO order_units (sale_id, unit) VALUES ('sale', 4)",
	} {
		t.Run(want, func(t *testing.T) {
			onBoth(t, func(t *testing.T, w *world) {
				w.store(newWin("ann", 1, 2), newWin("bob", 3))
				must(w.service.store.Exec(t.Context(), damage))(t)
				if findings := strings.Join(w.findings(), "\n"); !strings.Contains(findings, want) {
					t.Errorf("the findings are %q", findings)
				}
			})
		})
	}
}
