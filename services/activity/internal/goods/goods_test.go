package goods_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/goods"
	"example.com/flashsale/services/activity/internal/sheet"
)

const (
	header = "sku,title,price,stock,starts_at,ends_at"
	window = "2031-03-14 10:00,2031-03-14 12:00"
)

func newReader(tb testing.TB, options *pb.ImportOptions, zoneName string, currency money.Currency) *goods.Reader {
	tb.Helper()
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		tb.Fatal(err)
	}
	reader, err := goods.NewReader(options, zone, currency)
	if err != nil {
		tb.Fatal(err)
	}
	return reader
}

func readWith(tb testing.TB, reader *goods.Reader, data string) *goods.File {
	tb.Helper()
	file, err := reader.Read([]byte(data))
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

// read reads a file for a shop in Shanghai.
func read(tb testing.TB, data string, options *pb.ImportOptions) *goods.File {
	tb.Helper()
	return readWith(tb, newReader(tb, options, "Asia/Shanghai", "CNY"), data)
}

func sample(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// firstSale is the first row of a file that must have no mistakes.
func firstSale(t *testing.T, file *goods.File) *pb.Sale {
	t.Helper()
	if len(file.Mistakes) > 0 {
		t.Fatalf("mistakes: %v", file.Mistakes)
	}
	return file.Rows[0].Sale
}

func wantMistake(t *testing.T, file *goods.File, row int32, column, cause string) {
	t.Helper()
	if m := file.Mistakes; len(m) != 1 || m[0].GetRow() != row || m[0].GetColumn() != column || !strings.Contains(m[0].GetMessage(), cause) {
		t.Errorf("mistakes are %v, want one in row %d, column %q that says %q", m, row, column, cause)
	}
}

type expectedSale struct {
	SKU       string    `json:"sku"`
	Title     string    `json:"title"`
	Price     string    `json:"price"`
	ListPrice string    `json:"list_price"`
	Stock     int64     `json:"stock"`
	Limit     int32     `json:"limit"`
	StartsAt  time.Time `json:"starts_at"`
	EndsAt    time.Time `json:"ends_at"`
}

func expectedSales(t *testing.T) []expectedSale {
	t.Helper()
	var sales []expectedSale
	if err := json.Unmarshal([]byte(sample(t, "goods.expected.json")), &sales); err != nil {
		t.Fatal(err)
	}
	return sales
}

func wantSampleGoods(t *testing.T, file *goods.File) {
	t.Helper()
	var got []expectedSale
	for _, row := range file.Rows {
		s := row.Sale
		got = append(got, expectedSale{
			s.GetSku(), s.GetTitle(), money.Format(s.GetPrice(), "CNY"), money.Format(s.GetListPrice(), "CNY"), s.GetStock(), s.GetLimit(),
			time.UnixMilli(s.GetStartsAtMs()).UTC(), time.UnixMilli(s.GetEndsAtMs()).UTC(),
		})
	}
	if want := expectedSales(t); len(file.Mistakes) > 0 || !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v\nmistakes: %v", got, want, file.Mistakes)
	}
}

func TestSamplesGiveTheSameSales(t *testing.T) {
	t.Parallel()
	for name, encoding := range map[string]string{"goods.csv": "", "excel-german.csv": "", "excel-unicode.txt": "", "excel-chinese-gbk.csv": "gbk"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantSampleGoods(t, read(t, sample(t, name), &pb.ImportOptions{Encoding: encoding}))
		})
	}
}

func TestLayoutChangesNothing(t *testing.T) {
	t.Parallel()
	clean := sample(t, "goods.csv")
	top, body, _ := strings.Cut(clean, "\n")
	for name, data := range map[string]string{
		"old Mac line ends":  strings.ReplaceAll(clean, "\n", "\r"),
		"no final line end":  strings.TrimSpace(clean),
		"title and details":  "Goods \"March\nExported,today\n\n" + clean,
		"separator line":     "sep=,\n" + clean,
		"trailing separator": strings.ReplaceAll(clean, "\n", ",\n"),
		"spaced separators":  strings.ReplaceAll(strings.ReplaceAll(clean, ",", ", "), ",  3", ", 3"),
		"totals row":         clean + "Total,,1368.89,,1760,,,\n",
		"repeated header":    clean + top + "\n",
		"worded headers":     " SKU *,Name,Sale Price (¥),LIST-PRICE,库存（件）,Limit,Start time,ends at\n" + body,
		"guarded code":       strings.Replace(clean, "0042", `="0042"`, 1),
		"pasted spaces":      strings.Replace(clean, "Steel kettle", "\u200bSteel\u00a0kettle ", 1),
		"wrapped title":      strings.Replace(clean, "Steel kettle", "\"Steel\r\nkettle\"", 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantSampleGoods(t, read(t, data, nil))
		})
	}
}

func TestBareQuotesStayInTheTitle(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		`Screen 24"`:             `Screen 24"`,
		`"Big" kettle`:           `"Big" kettle`,
		`"Big kettle`:            `"Big kettle`,
		`"Big" and "Small"`:      `"Big" and "Small"`,
		`"The "Big" one"`:        `The "Big" one`,
		`"24" screen, black"`:    `24" screen, black`,
		`"Screen 24""`:           `Screen 24"`,
		`"24"" screen, ""new"""`: `24" screen, "new"`,
	} {
		file := read(t, fmt.Sprintf("%s\nA,%s,\"1,299.00\",1,%s\nB,\"Socks, 3\",5,1,%[3]s\n", header, typed, window), nil)
		if sale := firstSale(t, file); sale.GetTitle() != want || sale.GetPrice() != 129900 || len(file.Rows) != 2 {
			t.Errorf("%s gives %d rows, the first %v; want the title %s", typed, len(file.Rows), sale, want)
		}
	}
}

func TestMistakesNameRowColumnAndCause(t *testing.T) {
	t.Parallel()
	row := "A,Tea,5,1," + window + "\n"
	for _, c := range []struct {
		data          string
		row           int32
		column, cause string
	}{
		{"", 0, "", "empty"},
		{"just some words\n", 0, "", "header"},
		{"\xd0\xcf\x11\xe0 and so on", 0, "", ".xlsx"},
		{"PK\x03\x04 and so on", 0, "", "not a readable"},
		{sample(t, "excel-chinese-gbk.csv"), 0, "", "encoding=gbk"},
		{header + "\n", 1, "", "no goods"},
		{"sku,title,cost,stock,starts_at,ends_at\n" + row, 1, "price", "column=price=HEADER"},
		{"sku,title,price (cents),stock,starts_at,ends_at\n" + row, 1, "price", "no price column"},
		{header + ",Name\nA,Tea,5,1," + window + ",Green tea", 1, "Name", "both give title"},
		{header + "\n\n\nA,,5,1," + window, 4, "title", "required"},
		{"sep=,\n" + header + "\nA,,5,1," + window, 2, "title", "required"},
		{header + ",描述\nA,Tea,5,1," + window + ",\"two\nlines\"\nB,Tea,0,1," + window, 3, "price", "above zero"},
		{header + "\nA,Socks, 3 pairs,5,1," + window, 2, "", "more cells"},
		{header + "\nA,\"Tea,5,1," + window + "\nB,Screen 24\",5,1," + window, 2, "title", "next row"},
		{header + ",description\nA,Tea,5,1," + window + ",\"Big\nB,Screen,5,1," + window + ",Size 24\"", 2, "description", "next row"},
		{header + ",remark\nA,Tea,5,1," + window + ",\"Big\nB,Screen,5,1," + window + ",Size 24\"", 2, "remark", "next row"},
		{"sku,title,starts_at,ends_at,price,stock,\nA,Tea," + window + ",19,90,100,", 2, "", "more cells"},
		{header + "\nA,#REF!,5,1," + window, 2, "title", "error"},
		{header + "\nA,Tea\x1b[0m,5,1," + window, 2, "title", "control character"},
		{header + "\n" + row + "Prices include tax\n", 3, "", "remark"},
		{header + "\n,,CNY,pcs,,\n" + row, 2, "", "units"},
		{header + ",图片\nA,Tea,5,1," + window + ",javascript:alert(1)", 2, "图片", "https://"},
		{header + ",limit\nA,Tea,5,1," + window + ",0", 2, "limit", "from 1 to 1000"},
		{header + ",draw_at\nA,Tea,5,1," + window + ",2031-03-14 12:00", 2, "draw_at", "window"},
		{header + ",eligibility\nA,Tea,5,1," + window + ",members", 2, "eligibility", "tier=gold"},
	} {
		wantMistake(t, read(t, c.data, nil), c.row, c.column, c.cause)
	}
}

func TestOptionalColumnsFillTheOtherFields(t *testing.T) {
	t.Parallel()
	file := read(t, header+",currency,image_url,description,hold_seconds,pay_seconds,checkout,draw_at,eligibility,challenge,Attribute : Colour,属性：产地,Buyer\n"+
		"A,Tea,1980,7,"+window+",jpy,https://example.com/a.png,\"One\nTwo\",60,120,Auto,2031-03-14 10:05,\"tier = gold, platinum\",是,Green,,Someone\n", nil)
	const start = 1931220000000
	want := &pb.Sale{
		Sku: "A", Title: "Tea", Price: 1980, Currency: "JPY", Stock: 7, Limit: 1, StartsAtMs: start, EndsAtMs: start + 7_200_000,
		ImageUrl: "https://example.com/a.png", Description: "One\nTwo", HoldSeconds: 60, PaySeconds: 120, Checkout: pb.Checkout_CHECKOUT_AUTO,
		DrawAtMs: start + 300_000, Eligibility: &pb.Eligibility{Claim: "tier", Values: []string{"gold", "platinum"}}, Challenge: true,
		Attributes: []*pb.Attribute{{Name: "Colour", Value: "Green"}},
	}
	if got := firstSale(t, file); !proto.Equal(got, want) || !slices.Equal(file.Ignored, []string{"Buyer"}) {
		t.Errorf("got  %v, ignoring %q\nwant %v, ignoring Buyer", got, file.Ignored, want)
	}
	if got := file.Overlay(&pb.Sale{}, file.Rows[0]); got.GetLimit() != 0 || !proto.Equal(file.Overlay(want, file.Rows[0]), want) ||
		got.GetDrawAtMs() != want.GetDrawAtMs() || len(got.GetAttributes()) != 1 {
		t.Errorf("laid over an empty sale, the row gives %v; want only the file's columns", got)
	}
}

func TestColumnOptionOverridesTheStandardHeader(t *testing.T) {
	t.Parallel()
	data := "Item,Price,Promo=price,stock,starts_at,ends_at\nA,10,5,1," + window
	sale := firstSale(t, read(t, data, &pb.ImportOptions{Columns: []string{"sku=item", "title=Item", "list_price=Price", "price=promo=price"}}))
	if sale.GetSku() != "A" || sale.GetTitle() != "A" || sale.GetPrice() != 500 || sale.GetListPrice() != 1000 {
		t.Errorf("got %v", sale)
	}
	wantMistake(t, read(t, header+"\nA,Tea,5,1,"+window, &pb.ImportOptions{Columns: []string{"limit=Max"}}), 1, "Max", "no column")
}

func TestBadOptionsAreRefused(t *testing.T) {
	t.Parallel()
	for _, options := range []*pb.ImportOptions{
		{Encoding: "klingon"}, {Columns: []string{"price"}}, {Columns: []string{"weight=Kg"}}, {Columns: []string{"price=A", "price=B"}},
	} {
		if _, err := goods.NewReader(options, time.UTC, "CNY"); err == nil {
			t.Errorf("%v was accepted", options)
		}
	}
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	for cause, data := range map[string]string{
		"100000 rows":  header + "\n" + strings.Repeat("A\n", goods.MaxRows+1),
		"50 MB":        strings.Repeat("x", sheet.MaxBytes+1),
		"1000 columns": header + "\n" + strings.Repeat(",", sheet.MaxColumns),
		"unzips":       zipOfZeros(t, sheet.MaxBytes+1),
	} {
		_, err := newReader(t, nil, "UTC", "CNY").Read([]byte(data))
		if !errors.Is(err, sheet.ErrTooLarge) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a refusal that says %q", err, cause)
		}
	}
}

func TestTemplatesImportAsTheyAre(t *testing.T) {
	t.Parallel()
	template := goods.NewTemplate(time.Date(2031, 3, 13, 23, 0, 0, 0, time.UTC), "CNY")
	for _, write := range []func() ([]byte, error){template.CSV, template.Workbook} {
		data, err := write()
		if err != nil {
			t.Fatal(err)
		}
		file := read(t, string(data), nil)
		if sale := firstSale(t, file); sale.GetPrice() != 4900 || sale.GetStartsAtMs() != 1931220000000 || len(file.Ignored) > 0 {
			t.Errorf("the template gives %v, and ignores %q", sale, file.Ignored)
		}
	}
}

func TestListOnSeveralLinesIsOneValue(t *testing.T) {
	t.Parallel()
	sale := firstSale(t, read(t, header+",attribute: Sizes\nA,Shirt,5,1,"+window+",\"XS, S, M,\nL, XL, XXL\"", nil))
	if got := sale.GetAttributes()[0].GetValue(); got != "XS, S, M, L, XL, XXL" {
		t.Errorf("the sizes are %q", got)
	}
}

func TestNumberCutAtItsCommaIsNotReadAsTwo(t *testing.T) {
	t.Parallel()
	const top, row = "sku,title,starts_at,ends_at,price,stock,limit\n", "A,Tea," + window
	for _, price := range []string{"1,299.00", "19,90"} {
		wantMistake(t, read(t, top+row+","+price+",100,\n"+row+",5,100,\n", nil), 2, "price", "may be one number")
	}
	for _, data := range []string{
		top + row + ",19,90,2,\n" + row + ",5,100,1,\n",
		top + row + ",19,9,2,\n" + row + ",5,100,1\n",
		header + "\nA,Tea,19,90," + window + ",\nB,Tea,5,1," + window,
	} {
		if price := firstSale(t, read(t, data, nil)).GetPrice(); price != 1900 {
			t.Errorf("%q gives the price %d", data, price)
		}
	}
}
