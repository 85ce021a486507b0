package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/api"
)

const importSamples = "../services/activity/internal/goods/testdata"

var inShanghai = shop.Set("FLASHSALE_TIMEZONE", "Asia/Shanghai")

func importSample(t *testing.T, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join(importSamples, name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func sampleSales(t *testing.T) (sales []shop.Sale) {
	t.Helper()
	if err := json.Unmarshal(importSample(t, "goods.expected.json"), &sales); err != nil {
		t.Fatal(err)
	}
	return sales
}

// sampleWorkbook writes the sample goods with real number and date cells, below a title and under the given headers.
func sampleWorkbook(t *testing.T, headers ...any) []byte {
	t.Helper()
	book := excelize.NewFile()
	rows := [][]any{{"Flash goods, March"}, headers}
	for _, sale := range sampleSales(t) {
		price, _ := strconv.ParseFloat(sale.Price, 64)
		listPrice, _ := strconv.ParseFloat(sale.ListPrice, 64)
		rows = append(rows, []any{sale.SKU, sale.Title, price, listPrice, sale.Stock, sale.Limit, sale.StartsAt.Add(8 * time.Hour), sale.EndsAt.Add(8 * time.Hour)})
	}
	for i, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func wantSampleSales(t *testing.T, what string, got []shop.Sale) {
	t.Helper()
	describe := func(sales []shop.Sale) (lines string) {
		for _, s := range sales {
			lines += fmt.Sprintln(s.SKU, s.Title, s.Price, s.ListPrice, s.Stock, s.Limit, s.StartsAt.UTC(), s.EndsAt.UTC())
		}
		return lines
	}
	shop.Equal(t, what, describe(got), describe(sampleSales(t)))
}

func writeImportFile(t *testing.T, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEverySampleIsTheSameGoods(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		files := map[string][]byte{
			"goods.xlsx":   sampleWorkbook(t, "SKU", "Title", "Price", "List Price", "Stock", "Limit", "Starts At", "Ends At"),
			"chinese.xlsx": sampleWorkbook(t, "商品编码", "商品名称", "秒杀价", "原价", "库存", "限购", "开始时间", "结束时间"),
		}
		for _, name := range []string{"goods.csv", "excel-german.csv", "excel-unicode.txt", "excel-chinese-gbk.csv"} {
			files[name] = importSample(t, name)
		}

		created := 0
		for name, file := range files {
			options, args := url.Values{}, []string{"import", "--json", writeImportFile(t, t.TempDir(), name, file)}
			if strings.Contains(name, "gbk") {
				options.Set("encoding", "gbk")
				args = append(args, "--encoding=gbk")
			}
			output, err := s.Run(t, args...)
			var byCommand shop.Import
			if err != nil || json.Unmarshal([]byte(output), &byCommand) != nil {
				t.Fatalf("flashsale import %s: %v\n%s", name, err, output)
			}
			wantSampleSales(t, name+" by the command", byCommand.Items)
			created += byCommand.Created

			byAPI := s.Admin.Import(file, options).OK(t)
			wantSampleSales(t, name+" by the API", byAPI.Items)
			shop.Equal(t, "rows of "+name+" that a repeat leaves unchanged", byAPI.Unchanged, 4)
		}
		shop.Equal(t, "sales created", created, 4)
		wantSampleSales(t, "the stored sales", shop.All(t, s.Admin.Sales, nil))
	}, inShanghai)
}

func TestPreviewsAndRefusedFilesWriteNothing(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		refused := s.Admin.Import(importSample(t, "mistakes.csv"), nil)
		shop.Equal(t, "status", refused.Status, http.StatusUnprocessableEntity)
		var places []string
		for _, mistake := range refused.Problem.Errors {
			places = append(places, fmt.Sprint(mistake.Row, " ", mistake.Column))
		}
		shop.Equal(t, "mistakes", strings.Join(places, ", "), "3 sku, 4 price, 5 price, 6 stock, 7 ends_at, 8 sku")

		for name, cause := range map[string]string{"mistakes.csv": "above the list price", "excel-chinese-gbk.csv": "encoding"} {
			if output, err := s.Run(t, "import", writeImportFile(t, t.TempDir(), name, importSample(t, name))); err == nil || !strings.Contains(output, cause) {
				t.Errorf("flashsale import %s gives %v, want a failure that says %q:\n%s", name, err, cause, output)
			}
		}
		s.Admin.Import([]byte("sku,title,price,stock,starts_at,ends_at\n"+strings.Repeat("A\n", 100_001)), nil).Refused(t, shop.TooLarge)

		preview := url.Values{"dry_run": {"true"}, "publish": {"true"}}
		wantSampleSales(t, "the preview", s.Admin.Import(importSample(t, "goods.csv"), preview).OK(t).Items)
		for _, format := range []string{"csv", "xlsx"} {
			template := s.Admin.Do(http.MethodGet, "/admin/v1/imports/template?format="+format, nil)
			shop.Equal(t, "sales in the "+format+" template", s.Admin.Import(template.Body, preview).OK(t).Created, 1)
		}
		shop.Equal(t, "stored sales", len(shop.All(t, s.Admin.Sales, nil)), 0)
	}, inShanghai)
}

func TestImportedStockIsWhatSells(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sku, start := shop.NewSale().SKU, time.Now().Add(time.Hour).UTC()
		importRow := func(stock int) shop.Reply[shop.Import] {
			file := fmt.Sprintf("sku,title,price,stock,starts_at,ends_at\n%s,Tea,9.90,%d,%s,%s\n",
				sku, stock, start.Format(time.RFC3339), start.Add(time.Hour).Format(time.RFC3339))
			return s.Admin.Import([]byte(file), url.Values{"publish": {"true"}})
		}
		sale := importRow(10).OK(t).Items[0]
		shop.Equal(t, "rows updated by a cut before the start", importRow(6).OK(t).Updated, 1)

		start = start.Add(-time.Hour - time.Minute).Truncate(time.Second)
		sale = s.Admin.EditSale(sale.ID, shop.SaleFields{StartsAt: start}).OK(t)
		s.AwaitSale(t, sale, func(shown shop.Sale) error { return shop.Want("state", shown.State, shop.SaleOpen) })
		answers := s.Stampede(t, sale, shop.Shoppers(20))
		shop.Equal(t, "holders", answers.Count(shop.Held), 6)

		shop.Equal(t, "status of a new stock after the start", importRow(9).Status, http.StatusUnprocessableEntity)
		importRow(6).OK(t)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 6, Held: 6})
		s.Audit(t, sale, answers)
	})
}

func TestDailyFolderIsTakenOnceByTwoNodes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"goods.csv", "mistakes.csv"} {
		writeImportFile(t, dir, name, importSample(t, name))
	}
	// The latest run was due twelve hours ago, so the nodes catch up on it, and no other falls within the test.
	at := time.Now().UTC().Add(8*time.Hour - 12*time.Hour).Format("15:04")
	s := shop.Start(t, shop.Servers, inShanghai, shop.Nodes(shop.Activity, 2),
		shop.Set("FLASHSALE_IMPORT_DIR", dir), shop.Set("FLASHSALE_IMPORT_AT", at), shop.Set("FLASHSALE_IMPORT_PUBLISH", "true"))

	awaitRun := func() {
		for _, node := range s.Nodes(shop.Activity) {
			shop.Eventually(t, func() error {
				metrics, err := node.Ops(t.Context(), "/metrics")
				if err != nil {
					return err
				}
				lines := strings.Split(metrics, "\n")
				done := slices.Contains(lines, "flashsale_import_failed_files 1") && !slices.Contains(lines, "flashsale_import_last_run_timestamp_seconds 0")
				return shop.Want("the metrics show a complete run with one failure", done, true)
			})
		}
	}
	awaitRun()
	s.Restart(t, s.Nodes(shop.Activity)...)
	awaitRun()

	runs := shop.List[api.ImportRun](s.Admin.Client, "/admin/v1/imports", nil).OK(t).Items
	if len(runs) != 2 || runs[0].Problem == nil || len(runs[0].Problem.Errors) != 6 || runs[1].Summary == nil || runs[1].Summary.Created != 4 {
		t.Errorf("the runs are %+v, want mistakes.csv refused once and goods.csv imported once", runs)
	}
	sales := shop.All(t, s.Admin.Sales, nil)
	wantSampleSales(t, "the stored sales", sales)
	s.AwaitSale(t, sales[0], func(shown shop.Sale) error { return shop.Want("state", shown.State, shop.SaleScheduled) })
}
