package line

import (
	"gorm.io/gorm"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Screen gives the wins that the line refuses, and keeps the lines as they are until the transaction
// ends. It knows nothing of orders: a win that was stored before has left the line, and reads NOT_IN_LINE.
func Screen(tx *gorm.DB, sales []*pb.SaleWins) (map[*pb.Win]pb.Verdict, error) {
	saleIDs := make([]string, len(sales))
	claimed := make(map[string]int64, len(sales))
	for i, sale := range sales {
		saleIDs[i] = sale.Terms.GetSaleId()
		for _, win := range sale.Wins {
			if !win.FromLine {
				claimed[saleIDs[i]] += int64(len(win.Units))
			}
		}
	}
	var found []head
	err := locked(tx).Select("sale_id", "phase", "draw_at_ms", "smallest").Where("sale_id IN ?", saleIDs).Order("sale_id").Find(&found).Error
	if err != nil {
		return nil, err
	}
	heads := make(map[string]head, len(found))
	for _, h := range found {
		heads[h.SaleID] = h
	}

	refused := map[*pb.Win]pb.Verdict{}
	for i, sale := range sales {
		h := heads[saleIDs[i]]
		lineFirst := sale.Terms.GetDrawAtMs() != 0 && h.Phase != drawn || h.canServe(claimed[saleIDs[i]])
		var fromLine []*pb.Win
		for _, win := range sale.Wins {
			if win.FromLine {
				fromLine = append(fromLine, win)
			} else if lineFirst {
				refused[win] = pb.Verdict_VERDICT_LINE_FIRST
			}
		}
		if err := refuseLeavers(tx, saleIDs[i], fromLine, refused); err != nil {
			return nil, err
		}
	}
	return refused, nil
}

func refuseLeavers(tx *gorm.DB, saleID string, wins []*pb.Win, refused map[*pb.Win]pb.Verdict) error {
	userIDs := make([]string, len(wins))
	for i, win := range wins {
		userIDs[i] = win.UserId
	}
	entries, err := waitingEntries(tx, saleID, userIDs)
	if err != nil {
		return err
	}
	orderIDs := make(map[string]string, len(entries))
	for _, e := range entries {
		orderIDs[e.UserID] = pb.OrderID(e.EntryID)
	}
	for _, win := range wins {
		if orderIDs[win.UserId] != win.OrderId {
			refused[win] = pb.Verdict_VERDICT_NOT_IN_LINE
		}
	}
	return nil
}

// Serve takes shoppers out of a sale's line because their turn is settled. That goes for one who cannot
// have an order, too, or NextInLine would pick them for ever.
func Serve(tx *gorm.DB, saleID string, userIDs []string) error {
	if len(userIDs) == 0 {
		return nil
	}
	return dismiss(tx, saleID, userIDs, served)
}
