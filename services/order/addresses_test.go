package order

import (
	"fmt"
	"strings"
	"testing"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
)

func (w *world) book(userID string) (streets, defaults []string) {
	for _, address := range must(w.ListAddresses(w.t.Context(), &pb.ListAddressesRequest{UserId: userID}))(w.t).Addresses {
		if streets = append(streets, address.Address); address.IsDefault {
			defaults = append(defaults, address.Address)
		}
	}
	return streets, defaults
}

func (w *world) save(userID string, address *pb.Address) error {
	_, err := w.SaveAddress(w.t.Context(), &pb.SaveAddressRequest{UserId: userID, Address: address})
	return err
}

func TestAnAddressBookHasExactlyOneDefault(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		wantDefault := func(streets ...string) {
			t.Helper()
			_, defaults := w.book("ann")
			same(t, "defaults", defaults, streets)
			has := must(w.CheckAddresses(t.Context(), &pb.CheckAddressesRequest{UserIds: []string{"Ann", "ann"}}))(t).HasDefault
			same(t, "who has a default", has, []bool{false, len(streets) > 0})
		}
		home, work := w.address("ann", "home"), w.address("ann", "work")
		equal(t, "id of a repeat", w.address("ann", "home").Id, home.Id)
		wantDefault("home")

		work.IsDefault = true
		check(t, w.save("ann", work))
		wantDefault("work")
		wantProblem(t, w.save("bob", work), pb.Code_CODE_NOT_FOUND)

		must(w.DeleteAddress(t.Context(), &pb.DeleteAddressRequest{UserId: "ann", Id: work.Id}))(t)
		wantDefault("home")
		must(w.DeleteAddress(t.Context(), &pb.DeleteAddressRequest{UserId: "ann", Id: home.Id}))(t)
		wantDefault()

		var calls []func() error
		for i := range 6 {
			calls = append(calls, func() error {
				return w.save("cat", &pb.Address{Recipient: "Cat", Phone: "1", Address: fmt.Sprint(i), IsDefault: true})
			})
		}
		together(t, calls...)
		streets, defaults := w.book("cat")
		same(t, "addresses and defaults", []int{len(streets), len(defaults)}, []int{6, 1})
	})
}

func TestAddressesAreKeptAsTypedWithinLimits(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for _, street := range []string{" ", "a\x00b", strings.Repeat("路", 1001)} {
			wantProblem(t, w.save("ann", &pb.Address{Recipient: "Ann", Phone: "1", Address: street}), pb.Code_CODE_INVALID_REQUEST)
		}
		wantProblem(t, w.save("ann", nil), pb.Code_CODE_INVALID_REQUEST)

		longest := &pb.Address{Recipient: strings.Repeat("🍵", 200), Phone: strings.Repeat("9", 50), Address: "'\"\\\n?" + strings.Repeat("🍵", 995)}
		check(t, w.save("ann", longest))
		ref := w.hold("ann", 1)
		w.confirm(ref, "")
		stored := w.get(ref).Order.Address
		same(t, "the copy", []string{stored.Recipient, stored.Phone, stored.Address}, []string{longest.Recipient, longest.Phone, longest.Address})

		for i := 1; i < life.MaxAddresses; i++ {
			w.address("ann", fmt.Sprint(i))
		}
		wantProblem(t, w.save("ann", &pb.Address{Recipient: "Ann", Phone: "1", Address: "one too many"}), pb.Code_CODE_CONFLICT)
	})
}

func TestErasureLeavesNoAddressInAnyTable(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const secret = "7 Hidden Lane"
		ann, bob := w.hold("ann", 1), w.unpaid("bob", 2)
		w.confirm(ann, w.address("ann", secret).Id)
		tablesWithIt := func() (tables []string) {
			db := w.db.Read(t.Context())
			for _, table := range must(db.Migrator().GetTables())(t) {
				if strings.HasSuffix(table, "_migrations") {
					continue
				}
				var rows []map[string]any
				check(t, db.Table(table).Find(&rows).Error)
				if strings.Contains(fmt.Sprintf("%s", rows), secret) {
					tables = append(tables, table)
				}
			}
			return tables
		}

		_, err := w.EraseShopper(t.Context(), &pb.EraseShopperRequest{UserId: "ann"})
		wantProblem(t, err, pb.Code_CODE_CONFLICT)
		equal(t, "tables with the address", len(tablesWithIt()), 2)

		w.pay(notice("p1", ann, price))
		erased := must(w.EraseShopper(t.Context(), &pb.EraseShopperRequest{UserId: "ann"}))(t)
		same(t, "addresses and orders erased", []int64{erased.Addresses, erased.Orders}, []int64{1, 1})
		same(t, "tables with the address", tablesWithIt(), nil)
		w.wantState(w.get(ann), pb.State_STATE_PAID)
		events, _ := w.events("", 0)
		equal(t, "events", len(events), 3)
		for _, event := range events {
			equal(t, "whether the event has an address", event.Order.Address != nil, event.Order.Id == bob.OrderId)
		}
	})
}
