package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/flashsale/e2e/browser"
	"example.com/flashsale/e2e/shop"
)

const consoleMistakes = `sku,title,price,stock,starts_at,ends_at
A-1,Right,5.00,10,2031-03-14 10:00,2031-03-14 12:00
A-2,No price,,10,2031-03-14 10:00,2031-03-14 12:00
A-3,Half a unit,5.00,2.5,2031-03-14 10:00,2031-03-14 12:00
`

func writeGoods(t *testing.T, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "goods.csv")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestConsoleImportsWithAPreviewAndPublishes(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_TIMEZONE", "Asia/Shanghai"))
	page := openConsole(t, s, "#/import")

	page.Upload("#file", writeGoods(t, consoleMistakes))
	page.Click("#upload [type=submit]")
	page.AwaitVisible("#mistakes")
	shop.Equal(t, "the places of the mistakes",
		browser.Eval[string](page, "[...document.querySelectorAll('#result td.short')].map(cell => cell.textContent).join(' ')"), "3 price 4 stock")

	page.Upload("#file", writeGoods(t, "Item,title,price,stock,starts_at,ends_at,Buyer\n"+
		"0042,Caf\xe9 kettle,49.00,50,03/04/2031 00:30,03/04/2031 12:00,Li\n"))
	page.AwaitGone("#mistakes")
	page.Click("#upload summary")
	page.Type("[name=encoding]", "windows-1252")
	page.Set("[name=date_order]", "dmy")
	page.Type("[name=columns]", "sku=Item")
	page.Click("#upload [type=submit]")
	for _, want := range []string{"New: 1", "Café kettle", "0042", "Apr 3, 2031, 12:30", "Asia/Shanghai", "ignored: Buyer"} {
		page.AwaitText("#result", want)
	}
	shop.Equal(t, "sales after the preview", len(s.Admin.Sales(nil).OK(t).Items), 0)

	page.Click("#take [type=submit]")
	page.AwaitText("#imported", "New: 1")

	// In UTC the sale starts on the day before.
	showView(page, "#/?day=2031-04-02")
	page.AwaitText(`[data-day="2031-04-02"]`, "No sales on this day")
	page.Click("#publish-2031-04-03")
	confirmDialog(page)
	page.AwaitText(`[data-day="2031-04-03"]`, "Scheduled")
	shop.Equal(t, "sales that shoppers see", len(s.Visitor().Sales(nil).OK(t).Items), 1)

	showView(page, "#/import")
	page.Upload("#file", writeGoods(t, "sku,title,price,stock,starts_at,ends_at\nB-1,Tea,5,10,2031-05-01 10:00,2031-05-01 12:00\n"))
	page.Click("[name=publish]")
	page.Click("#upload [type=submit]")
	page.Click("#take [type=submit]")
	page.AwaitVisible("#imported")
	shop.Equal(t, "the imported sale's state", s.Admin.Sales(shop.Query{"sku": "B-1"}).OK(t).Items[0].State, shop.SaleScheduled)
}

func TestConsoleOpensWithAFailedDailyImport(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_IMPORT_DIR", filepath.Dir(writeGoods(t, consoleMistakes))))
	page := openConsole(t, s, "#/")

	page.AwaitText("#alerts", "goods.csv")
	page.Click(`#alerts a[href="#/import"]`)
	page.Click("#runs summary")
	page.AwaitText("#runs details", "2.5")
}
