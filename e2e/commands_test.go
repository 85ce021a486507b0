package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/api"
)

// operator runs the admin commands against a shop.
type operator struct {
	t *testing.T
	s *shop.Shop
}

func newOperator(t *testing.T) (operator, *shop.Shop) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_TIMEZONE", "Asia/Shanghai"))
	return operator{t, s}, s
}

// sees runs a command that must succeed and print all that is wanted. Its arguments have no spaces.
func (o operator) sees(command string, want ...string) string {
	o.t.Helper()
	output, err := o.s.Run(o.t, strings.Fields(command)...)
	if err != nil {
		o.t.Fatalf("flashsale %s: %v\n%s", command, err, output)
	}
	wantMention(o.t, "the output of "+command, output, want...)
	return output
}

// fails is sees for a command that must exit with 1.
func (o operator) fails(command string, want ...string) {
	o.t.Helper()
	output, err := o.s.Run(o.t, strings.Fields(command)...)
	if err == nil || err.Error() != "exit status 1" {
		o.t.Errorf("flashsale %s ended with %v, want exit status 1:\n%s", command, err, output)
	}
	wantMention(o.t, "the output of "+command, output, want...)
}

func asJSON[Result any](o operator, command string) (result Result) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.sees(command+" --json")), &result); err != nil {
		o.t.Fatalf("flashsale %s --json: %v", command, err)
	}
	return result
}

func TestSalesCommandsRunASale(t *testing.T) {
	o, s := newOperator(t)
	id := asJSON[api.AdminSale](o, "sales create --sku TEA --title Tea --price 19.9 --list-price 30 --stock 5 --limit 2 "+
		"--starts-at 2031-03-14T10:00 --ends-at 2031-03-14T12:00 --attribute Colour=green --attribute Size=L --eligibility tier=gold,silver").ID
	o.sees("sales show "+id, "draft", "19.90 CNY, list price 30.00", "2031-03-14 10:00:00+08:00 (Asia/Shanghai)", "Colour=green", "Size=L", "tier=gold,silver")

	edited := asJSON[api.AdminSale](o, "sales edit "+id+" --if-version 1 --starts-at 2020-01-01T00:00 --list-price= --eligibility= --attribute=")
	if edited.ListPrice != nil || edited.Eligibility != nil || len(edited.Attributes) > 0 || edited.Limit != 2 {
		t.Errorf("the edit cleared too little or too much: %+v", edited)
	}
	o.fails("sales edit "+id+" --if-version 1 --title Stale", "version 2")
	o.sees("sales publish "+id, "open")
	o.sees("sales pause "+id, "paused")
	o.sees("sales resume "+id, "open")

	shopper := s.NewShopper()
	shopper.Checkout(t, shopper.Win(t, s.Admin.Sale(id).OK(t)))
	o.sees("sales stock "+id+" --add 20 --key truck", "25, of which 24 available")
	o.sees("sales stock "+id+" --add 20 --key truck", "25, of which 24 available")
	o.fails("sales stock "+id+" --cut 500", "24")
	o.sees("sales stock "+id+" --cut 4", "21, of which 20 available")
	shop.Equal(t, "the ledger", asJSON[api.Ledger](o, "sales ledger "+id), api.Ledger{Stock: 21, Available: 20, Unpaid: 1})
	o.sees("sales extend "+id+" "+time.Now().Add(2*time.Hour).Format(time.RFC3339), "Extended 1 unpaid order until")
	o.sees("audit", "Audited 1 sale: every promise holds.")
	shop.Equal(t, "the audit", asJSON[api.Audit](o, "audit --repair --sale "+id).OK, true)

	copied := asJSON[api.AdminSale](o, "sales copy "+id+" 2040-01-01T00:00").ID
	o.sees("sales list --sku TEA", id, copied)
	o.sees("sales list --limit 1", id, "There are more")
	o.sees("sales delete "+copied, "Deleted")
	o.fails("sales show "+copied, "no such sale")
	o.sees("sales end "+id, "ended")

	old := asJSON[api.AdminSale](o, "sales create --sku OLD --title Old --price 1 --stock 1 --starts-at 2020-01-01T00:00 --ends-at 2020-01-02T00:00").ID
	o.sees("sales list --sku OLD", "No sales.")
	o.sees("sales list --all", old)
	o.sees("sales create --sku NOW --title Now --price 1 --stock 1 --starts-at 2020-01-01T00:00 --ends-at 2040-01-01T00:00 --publish", "open")
	o.sees("log --subject "+id, "admin", "sale.create", "sale.pause", "sale.extend", "sale.end")
}

func TestOrdersCommandsCancelRefundAndExport(t *testing.T) {
	o, s := newOperator(t)
	sale := s.OpenSale(t)
	buyer := s.NewShopper()
	held := s.Shopper("\x1b[2Jwiper").Win(t, sale)
	paid := s.Pay(buyer.Checkout(t, buyer.Win(t, sale))).OK(t)

	o.sees("orders list --sale "+sale.ID, held.ID, paid.ID, `\x1b[2Jwiper`)
	mine := asJSON[api.List[api.Order]](o, "orders list --shopper "+buyer.ID).Items
	if len(mine) != 1 || mine[0].ID != paid.ID {
		t.Errorf("the shopper's orders are %+v, want only %s", mine, paid.ID)
	}
	o.sees("orders list --to 2020-01-01", "No orders.")
	o.sees("orders show "+paid.ID, "paid", "9.90 CNY", paid.Address.Recipient, paid.Payments[0].ID)

	o.sees("orders cancel "+held.ID, "cancelled")
	o.fails("orders cancel "+paid.ID, "paid")
	o.fails("orders refund "+paid.ID, "--restock")
	o.sees("orders refund "+paid.ID+" --restock=false", "refund_due")
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 9, Available: 9})
	o.sees("orders refunds", paid.Payments[0].ID)
	o.sees("orders refunded "+paid.Payments[0].ID, "is refunded")
	o.sees("orders refunds", "No refunds.")
	o.sees("orders refunds --made", paid.ID)
	o.sees("orders history "+paid.ID, "order.held", "order.paid", "order.refunded")
	o.sees("log --subject "+paid.ID, "order.refund", "restock: false", "payment.refunded")

	path := filepath.Join(t.TempDir(), "orders.csv")
	o.sees("orders export "+path, "Wrote")
	o.fails("orders export "+path, "exists")
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	shop.Equal(t, "the orders exported", len(exportedRows(t, file)), 2)
	shop.Equal(t, "the export to standard output", o.sees("orders export -"), string(file))
}

func TestImportCommandPreviewsImportsAndListsMistakes(t *testing.T) {
	o, s := newOperator(t)
	folder := t.TempDir()
	write := func(name, content string) string {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	// \xb2\xe8 is 茶 in GBK.
	goods := write("goods.csv", "Article,title,price,stock,starts_at,ends_at,Buyer\n0042,\xb2\xe8,19.90,5,03/04/2031 10:00,03/04/2031 12:00,Mei\n")
	command := "import " + goods + " --encoding gbk --date-order dmy --column sku=Article"

	o.sees(command+" --dry-run", "0042", "茶", "2031-04-03 10:00:00+08:00", "Ignored columns: Buyer", "1 created", "Asia/Shanghai", "nothing was written")
	shop.Equal(t, "the sales after a dry run", len(s.Admin.Sales(nil).OK(t).Items), 0)
	o.sees(command+" --publish", "scheduled", "1 created, 0 updated, 0 unchanged")
	shop.Equal(t, "the unchanged rows", asJSON[api.Import](o, command).Unchanged, 1)

	mistakes := write("mistakes.csv", "sku,title,price,stock,starts_at,ends_at\nA,a,free,1,2031-03-14 10:00,2031-03-14 12:00\nB,b,1,many,2031-03-14 10:00,2031-03-14 12:00\n")
	o.fails("import "+mistakes, "ROW", "free", "many", "invalid_file")
	o.fails("import --json "+mistakes, `"row": 2`, `"row": 3`)
	o.fails("import "+filepath.Join(folder, "absent.csv"), "no such file")

	template := filepath.Join(folder, "template.xlsx")
	o.sees("import template "+template, "Wrote")
	o.fails("import "+template+" --sheet Absent", "Absent")
	o.sees("import template -", "sku", "starts_at")
	o.sees("import runs", "No runs.")
}

func TestShoppersCommandsBlockAndErase(t *testing.T) {
	o, s := newOperator(t)
	sale := s.OpenSale(t)
	shopper := s.Shopper("auth0|a/b?c")
	shopper.AddAddress(shop.SomeAddress()).OK(t)

	o.sees("shoppers block "+shopper.ID+" --reason script", "Blocked")
	o.sees("shoppers blocked", shopper.ID, "script")
	shopper.Code(sale).Refused(t, shop.NotEligible)
	o.sees("shoppers unblock "+shopper.ID, "not blocked")
	o.sees("shoppers blocked", "Nobody is blocked.")
	shopper.Win(t, sale)

	shop.Equal(t, "the erasure", asJSON[api.Erasure](o, "shoppers erase "+shopper.ID), api.Erasure{Addresses: 1})
	o.sees("log --actor admin", "shopper.block", "shopper.unblock", "shopper.erase")
}

func TestDeadLetterCommandsReachTheBroker(t *testing.T) {
	t.Parallel()
	o := operator{t, shop.Shared(t, shop.Servers)}
	o.sees("dead-letters list", "No dead letters.")
	o.sees("dead-letters replay --discard-undecodable", "0 replayed, 0 discarded.")
}

func TestCommandsExplainMistakes(t *testing.T) {
	o, s := newOperator(t)
	o.fails("sales pubish x", `unknown command "pubish"`)
	o.fails("sales show", "usage: flashsale sales show SALE")
	o.fails("sales edit x", "name what to change")
	o.fails("sales stock x --add -3", "above zero")
	o.fails("sales create --stock many", "whole number")
	o.fails("sales list --admin-token wrong", "FLASHSALE_ADMIN_TOKEN")
	o.fails("sales list --admin-url "+s.URL(), "FLASHSALE_ADMIN_URL")
	s.Node(shop.Gateway).Kill()
	o.fails("sales list", "cannot reach", "FLASHSALE_ADMIN_URL")
}
