package activity

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/importer"
	"example.com/flashsale/services/activity/internal/sheet"
)

const (
	goodsHeader = "sku,title,price,stock,starts_at,ends_at\n"
	teaRow      = "TEA,Tea,9.90,100,2031-03-14 10:00,2031-03-14 12:00\n"
)

// teaFile is a file of teaRow, with each old text replaced by the new one after it.
func teaFile(oldNew ...string) string {
	return goodsHeader + strings.NewReplacer(oldNew...).Replace(teaRow)
}

func manyGoods(count int) string {
	file := []byte(goodsHeader)
	for i := range count {
		file = fmt.Append(file, i, teaRow)
	}
	return string(file)
}

func (n *node) importFile(file string, options *pb.ImportOptions) (*pb.ImportSalesResponse, error) {
	stream, err := n.ImportSales(n.t.Context())
	if err != nil {
		return nil, err
	}
	options.Actor = admin
	err = stream.Send(&pb.ImportSalesRequest{Part: &pb.ImportSalesRequest_Options{Options: options}})
	for chunk := range slices.Chunk([]byte(file), 1<<20) {
		err = errors.Join(err, stream.Send(&pb.ImportSalesRequest{Part: &pb.ImportSalesRequest_Chunk{Chunk: chunk}}))
	}
	if err = errors.Join(err, stream.CloseSend()); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	whole := &pb.ImportSalesResponse{}
	return whole, rpc.Each(stream, func(part *pb.ImportSalesResponse) error {
		if whole.Items = append(whole.Items, part.GetItems()...); whole.GetSummary() == nil {
			whole.Summary = part.GetSummary()
		}
		return nil
	})
}

// wantImport imports a file, compares its counts of created, updated and unchanged rows, and returns the first item.
func (n *node) wantImport(file string, options *pb.ImportOptions, want [3]int32) *pb.ImportedSale {
	n.t.Helper()
	answer, err := n.importFile(file, options)
	must(n.t, err)
	if s := answer.GetSummary(); [3]int32{s.GetCreated(), s.GetUpdated(), s.GetUnchanged()} != want || len(answer.GetItems()) != int(want[0]+want[1]+want[2]) {
		n.t.Errorf("the import gives %v with %d items, want %v", s, len(answer.GetItems()), want)
	}
	return answer.GetItems()[0]
}

// wantMistakes compares each mistake, as "row column: message", with the beginning that is wanted of it.
func (n *node) wantMistakes(file string, want ...string) {
	n.t.Helper()
	_, err := n.importFile(file, &pb.ImportOptions{})
	wantRefusal(n.t, err, pb.Code_CODE_INVALID_FILE, "nothing was imported")
	refusal, _ := problem.From(err)
	if !slices.EqualFunc(refusal.GetErrors(), want, func(got *pb.CellNote, want string) bool {
		return strings.HasPrefix(fmt.Sprintf("%d %s: %s", got.GetRow(), got.GetColumn(), got.GetMessage()), want)
	}) {
		n.t.Errorf("the mistakes are %v, want %q", refusal.GetErrors(), want)
	}
}

func wantNote(t *testing.T, item *pb.ImportedSale, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(item.GetNotes(), "\n"), want) {
		t.Errorf("the notes are %q, want one that says %q", item.GetNotes(), want)
	}
}

var created, updated, unchanged = [3]int32{1, 0, 0}, [3]int32{0, 1, 0}, [3]int32{0, 0, 1}

func TestFileWithMistakesListsAllAndWritesNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		file, err := os.ReadFile("internal/goods/testdata/mistakes.csv")
		must(t, err)
		n.wantMistakes(string(file), "3 sku", "4 price", "5 price", "6 stock", "7 ends_at", "8 sku: row 2 has the same")
		n.wantMistakes(strings.ReplaceAll(manyGoods(importer.MaxMistakes+1), "9.90", "1.299"), slices.Repeat([]string{""}, importer.MaxMistakes)...)
		_, err = n.importFile(strings.Repeat("x", sheet.MaxBytes+1), &pb.ImportOptions{})
		wantRefusal(t, err, pb.Code_CODE_TOO_LARGE, "50 MB")
		_, err = n.importFile(teaFile(), &pb.ImportOptions{Encoding: "morse"})
		wantRefusal(t, err, pb.Code_CODE_INVALID_REQUEST, "encoding")

		if item := n.wantImport(teaFile(), &pb.ImportOptions{DryRun: true, Publish: true}, created); item.GetSale().GetId() != "" || item.GetRow() != 2 {
			t.Errorf("the preview is %v", item)
		}
		if sales := n.list(&pb.ListSalesRequest{}); len(sales) > 0 {
			t.Errorf("stored %v", sales)
		}
		n.wantLog("", "")
	})
}

func TestOneFileOnManyNodesAtOnceCreatesEachSaleOnce(t *testing.T) {
	const rows = 230
	onEachDatabase(t, func(t *testing.T, n *node) {
		nodes := []*node{n, n.start(), n.start()}
		var createdRows, unchangedRows atomic.Int32
		together(2*len(nodes), func(i int) {
			answer, err := nodes[i/2].importFile(manyGoods(rows), &pb.ImportOptions{Publish: true})
			if err != nil {
				t.Error(err)
			}
			createdRows.Add(answer.GetSummary().GetCreated())
			unchangedRows.Add(answer.GetSummary().GetUnchanged())
		})
		if stored := len(n.catalogue(0).GetSales()); stored != rows || createdRows.Load() != rows || unchangedRows.Load() != 5*rows {
			t.Errorf("%d sales are stored, %d created and %d unchanged, from %d rows", stored, createdRows.Load(), unchangedRows.Load(), rows)
		}
	})
}

func TestCorrectedRowUpdatesItsSale(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.wantImport(teaFile(), &pb.ImportOptions{}, created).GetSale().GetId()
		must(t, n.edit(id, func(s *pb.Sale) { s.Description = "Written by hand" }))
		n.wantImport(teaFile(",100,", ",80,"), &pb.ImportOptions{Publish: true}, updated)

		corrected := teaFile(",100,", ",50,", "9.90", "8.80")
		wantNote(t, n.wantImport(corrected, &pb.ImportOptions{DryRun: true}, updated), "price: 9.90 → 8.80; stock: 80 → 50")
		item := n.wantImport(corrected, &pb.ImportOptions{}, updated)
		n.wantImport(corrected, &pb.ImportOptions{Publish: true}, unchanged)

		if s := n.get(id); s.GetStock() != 50 || s.GetBaseStock() != 80 || s.GetDescription() == "" ||
			item.GetSale().GetVersion() != s.GetVersion() || n.peers.terms(id).GetPrice() != 880 {
			t.Errorf("the sale is %v, the answer %v, and the gate has %v", s, item, n.peers.terms(id))
		}
		n.wantLog(id, "sale.import sale.update sale.import sale.import sale.stock")
	})
}

func TestImportNeverUndoesTheRunningOfASale(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.wantImport(teaFile(), &pb.ImportOptions{Publish: true}, created).GetSale().GetId()
		n.nowMs.Store(openingMs + 1)
		must(t, n.edit(id, func(s *pb.Sale) { s.Price = 9900 }))
		_, err := n.changeStock(id, "more", 20)
		must(t, err)
		wantNote(t, n.wantImport(teaFile(), &pb.ImportOptions{}, unchanged), "price: 9.90 → 99.00")

		n.wantMistakes(teaFile(",100,", ",150,"), "2 stock: the sale has started")
		n.throw(id, pb.Switch_SWITCH_END)
		n.wantImport(teaFile("9.90", "99", "Tea", "Green tea"), &pb.ImportOptions{}, updated)
		if s := n.get(id); s.GetStock() != 120 || s.GetPrice() != 9900 || s.GetEndsAtMs() != openingMs+1 || s.GetTitle() != "Green tea" {
			t.Errorf("the sale is %v", s)
		}
	})
}

func TestImportedStockChangeOutlastsAnOutage(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.publish(tea())
		n.wantImport(teaFile(), &pb.ImportOptions{}, unchanged)
		n.peers.set(func() { n.peers.away = true })
		wantNote(t, n.wantImport(teaFile(",100,", ",130,"), &pb.ImportOptions{}, updated), "+30 will follow")
		n.wantImport(teaFile(",100,", ",130,"), &pb.ImportOptions{}, unchanged)
		n.wantMistakes(teaFile(",100,", ",140,"), "2 stock: another stock change")

		n.peers.set(func() { n.peers.away = false })
		n.nowMs.Add(hourMs)
		must(t, n.service.server.Stock.CatchUp(t.Context()))
		if stock := n.get(id).GetStock(); stock != 130 {
			t.Errorf("the stock is %d, want 130", stock)
		}
	})
}

func TestOverlapIsAMistakeAndOtherSalesANote(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.publish(tea())
		n.wantMistakes(teaFile("10:00", "10:30"), "2 starts_at: the window overlaps sale "+id)
		n.wantMistakes(teaFile("10:00", "09:00", "9.90", "free"), "2 price", "2 starts_at: the window overlaps sale "+id)
		nextDay := strings.ReplaceAll(teaRow, "-14", "-15")
		n.wantMistakes(goodsHeader+nextDay+strings.Replace(nextDay, "10:00", "11:59", 1), "3 starts_at: the window overlaps that of row 2")

		wantNote(t, n.wantImport(teaFile("10:00", "12:00", "12:00", "13:00"), &pb.ImportOptions{}, created), id+" from 2031-03-14T10:00:00+08:00")
		n.wantMistakes(teaFile("12:00", "12:01"), "2 starts_at: the window overlaps")
		n.create(tea())
		n.wantMistakes(teaFile(), "2 sku: 2 stored sales")
	})
}

func TestRowInAnotherCurrencyThanItsSaleIsAMistake(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, n *node) {
		sale := tea()
		sale.Currency = "JPY"
		n.create(sale)
		n.wantMistakes(teaFile(), "2 price: the row is in CNY and its sale in JPY")
	})
}

func TestOnlyCorrectedCellsOverrideEditsMadeByHand(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.wantImport(teaFile(), &pb.ImportOptions{Publish: true}, created).GetSale().GetId()
		n.nowMs.Store(openingMs + 1)
		must(t, n.edit(id, func(s *pb.Sale) { s.Price, s.EndsAtMs = 9900, openingMs+5*hourMs }))

		wantNote(t, n.wantImport(teaFile("Tea", "Green tea"), &pb.ImportOptions{}, updated), "price: 9.90 → 99.00")
		withColumn := strings.ReplaceAll(teaFile("Tea", "Green tea", "\n", ",Hangzhou\n"), "ends_at", "ends_at,attribute: Origin")
		n.wantImport(withColumn, &pb.ImportOptions{}, updated)
		if s := n.get(id); s.GetTitle() != "Green tea" || len(s.GetAttributes()) != 1 || s.GetPrice() != 9900 || s.GetEndsAtMs() != openingMs+5*hourMs {
			t.Errorf("the sale is %v, want the new title and attribute, and the price and end that were set by hand", s)
		}

		if price := n.wantImport(teaFile("Tea", "Green tea", "9.90", "89"), &pb.ImportOptions{}, updated).GetSale().GetPrice(); price != 8900 {
			t.Errorf("the price is %d, want the corrected cell's 8900", price)
		}
	})
}
