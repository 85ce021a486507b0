package stock

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/line"
	"example.com/flashsale/services/order/internal/record"
)

// errMustLook ends a blind plan that refuses a win. No unique key would check that answer, which may
// really be a replay, and whose free units only SQL knows.
var errMustLook = errors.New("a refusal needs what is stored")

type unit struct {
	saleID string
	number int64
}

type shopper struct{ saleID, userID string }

// plan is the verdicts on a batch of wins, and what to write for them.
type plan struct {
	// What is stored, as far as it was read, together with what the batch adds.
	orders map[string]*life.Order
	latest map[shopper]*life.Order
	taken  map[unit]bool
	// lastUnit is each sale's highest unit number, as far as the wins need it.
	lastUnit map[string]int64

	won      []*life.Order
	fromLine []*life.Order
	// served is, by sale, the shoppers who leave the line.
	served   map[string][]string
	response *pb.StoreWinsResponse
}

func makePlan(tx *gorm.DB, sales []*pb.SaleWins, now int64, blind bool) (*plan, error) {
	size := 0
	for _, sale := range sales {
		size += len(sale.Wins)
	}
	p := &plan{
		orders: make(map[string]*life.Order, size), latest: make(map[shopper]*life.Order, size),
		taken: make(map[unit]bool, size), lastUnit: map[string]int64{},
		served: map[string][]string{}, response: &pb.StoreWinsResponse{},
	}
	refusedByLine, err := line.Screen(tx, sales)
	if err != nil {
		return nil, err
	}
	for _, sale := range sales {
		if err := p.measure(tx, sale); err != nil {
			return nil, err
		}
		if blind {
			continue
		}
		if err := p.learn(tx, sale); err != nil {
			return nil, err
		}
	}
	books, err := record.LockBooks(tx, automaticShoppers(sales))
	if err != nil {
		return nil, err
	}

	for _, sale := range sales {
		results := make([]*pb.WinResult, len(sale.Wins))
		for i, win := range sale.Wins {
			var address *pb.Address
			if sale.Terms.Checkout == pb.Checkout_CHECKOUT_AUTO {
				address = books[win.UserId].Default()
			}
			results[i] = p.decide(now, sale.Terms, win, refusedByLine[win], address)
		}
		p.response.Sales = append(p.response.Sales, &pb.SaleResults{Results: results})
	}
	if len(p.won) < size {
		if blind {
			return nil, errMustLook
		}
		p.listFreeUnits(sales)
	}
	return p, nil
}

// measure finds how high the sale's units go. Only a win above the base stock needs a look at the shift.
func (p *plan) measure(tx *gorm.DB, sale *pb.SaleWins) (err error) {
	saleID, base := sale.Terms.SaleId, sale.Terms.BaseStock
	var shift *pb.Shift
	if slices.ContainsFunc(sale.Wins, func(win *pb.Win) bool { return len(win.Units) > 0 && slices.Max(win.Units) > base }) {
		shift, err = record.Shift(tx, saleID)
	}
	p.lastUnit[saleID] = max(p.lastUnit[saleID], base+shift.GetAdded())
	return err
}

func automaticShoppers(sales []*pb.SaleWins) (userIDs []string) {
	for _, sale := range sales {
		if sale.Terms.Checkout == pb.Checkout_CHECKOUT_AUTO {
			for _, win := range sale.Wins {
				userIDs = append(userIDs, win.UserId)
			}
		}
	}
	return userIDs
}

func (p *plan) decide(now int64, terms *pb.Terms, win *pb.Win, lineRefusal pb.Verdict, address *pb.Address) *pb.WinResult {
	enteredAt, isOrderID := record.EnteredAt(win.OrderId)
	latest := p.latest[shopper{terms.SaleId, win.UserId}]
	var (
		verdict pb.Verdict
		order   *life.Order
	)
	switch {
	case !isOrderID || !wellFormed(win):
		return &pb.WinResult{Verdict: pb.Verdict_VERDICT_MALFORMED}
	case p.orders[win.OrderId] != nil:
		return &pb.WinResult{Verdict: pb.Verdict_VERDICT_EXISTS, Holding: p.orders[win.OrderId].Holding()}
	case latest != nil && latest.State.Live():
		verdict, order = pb.Verdict_VERDICT_HOLDS_ANOTHER, latest
	case latest != nil && latest.Attempt >= pb.MaxWins:
		verdict, order = pb.Verdict_VERDICT_LIMIT_REACHED, latest
	case lineRefusal != pb.Verdict_VERDICT_UNSPECIFIED:
		return &pb.WinResult{Verdict: lineRefusal}
	case len(p.free(terms.SaleId, win.Units)) < len(win.Units):
		return &pb.WinResult{Verdict: pb.Verdict_VERDICT_UNITS_TAKEN}
	default:
		attempt := int32(1)
		if latest != nil {
			attempt = latest.Attempt + 1
		}
		// Lists by date rely on no order being older than its id, even if the nodes' clocks differ.
		verdict, order = pb.Verdict_VERDICT_STORED, life.Win(max(now, enteredAt), terms, win, attempt, address)
		p.know(order)
		p.won = append(p.won, order)
		if win.FromLine {
			p.fromLine = append(p.fromLine, order)
		}
	}
	if win.FromLine && lineRefusal == pb.Verdict_VERDICT_UNSPECIFIED {
		p.served[terms.SaleId] = append(p.served[terms.SaleId], win.UserId)
	}
	return &pb.WinResult{Verdict: verdict, Holding: order.Holding()}
}

func wellFormed(win *pb.Win) bool {
	return win.UserId != "" && len(win.UserId) <= pb.MaxUserIDBytes &&
		len(win.Units) > 0 && len(win.Units) <= pb.MaxLimit &&
		win.Price >= 0 && win.Price <= money.MaxPrice
}

func (p *plan) know(order *life.Order) {
	p.orders[order.ID] = order
	who := shopper{order.SaleID, order.UserID}
	if other := p.latest[who]; other == nil || other.Attempt <= order.Attempt {
		p.latest[who] = order
	}
	if order.State.Live() {
		for _, number := range order.Units {
			p.taken[unit{order.SaleID, number}] = true
		}
	}
}

// free gives those of the units that exist and that nobody has, each once.
func (p *plan) free(saleID string, units []int64) []int64 {
	free := slices.DeleteFunc(slices.Clone(units), func(number int64) bool {
		return number < 1 || number > p.lastUnit[saleID] || p.taken[unit{saleID, number}]
	})
	slices.Sort(free)
	return slices.Compact(free)
}

// listFreeUnits comes last, because a later win may take what an earlier one was refused.
func (p *plan) listFreeUnits(sales []*pb.SaleWins) {
	for i, sale := range sales {
		for j, win := range sale.Wins {
			p.response.Sales[i].Results[j].FreeUnits = p.free(sale.Terms.SaleId, win.Units)
		}
	}
}
