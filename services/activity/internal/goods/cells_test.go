package goods_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/rules"
)

// table writes a file with one row for each value of a column.
func table(column string, values ...string) string {
	file := header + "\n"
	for _, value := range values {
		row := map[string]string{"price": "5", "stock": "1", "starts_at": "2031-01-01 00:00"}
		row[column] = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		file += fmt.Sprintf("A,Tea,%s,%s,%s,2099-01-01 00:00\n", row["price"], row["stock"], row["starts_at"])
	}
	return file
}

func TestPricesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		currency money.Currency
		prices   []string // the first is read in the light of the others
		want     int64
	}{
		{"CNY", []string{"19,9"}, 1990},
		{"CNY", []string{".99"}, 99},
		{"CNY", []string{"19.9000"}, 1990},
		{"CNY", []string{"１９．９元"}, 1990},
		{"CNY", []string{"RMB 1,299.5"}, 129950},
		{"CNY", []string{"1.99e+01"}, 1990},
		{"CNY", []string{"1,299", "19.90"}, 129900},
		{"EUR", []string{"1.299", "19,90"}, 129900},
		{"EUR", []string{"1\u202f299,00 €"}, 129900},
		{"EUR", []string{"1.299.000"}, 129900000},
		{"EUR", []string{"49,-"}, 4900},
		{"CHF", []string{"1'299.00"}, 129900},
		{"CAD", []string{"$5"}, 500},
		{"INR", []string{"₹1,23,456.00"}, 12345600},
		{"JPY", []string{"1,980円"}, 1980},
		{"KWD", []string{"1.299"}, 1299},
	} {
		file := readWith(t, newReader(t, nil, "UTC", c.currency), table("price", c.prices...))
		if got := firstSale(t, file).GetPrice(); got != c.want {
			t.Errorf("%q in %s is %d, want %d", c.prices, c.currency, got, c.want)
		}
	}
}

func TestUnclearCellsAreNotGuessed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		column string
		values []string // the first is the mistake
		cause  string
	}{
		{"price", []string{"1.299"}, "write 1299"},
		{"price", []string{"1,299"}, "ambiguous"},
		{"price", []string{"1.290", "19.90"}, "ambiguous"},
		{"price", []string{"1,299", "19.90", "19,90"}, "ambiguous"},
		{"price", []string{"19.9999"}, "decimals"},
		{"price", []string{"$5"}, "in CNY"},
		{"price", []string{"1.2万"}, "in CNY"},
		{"price", []string{"-5"}, "below zero"},
		{"price", []string{"12 34"}, "not a number"},
		{"price", []string{"1,2,3"}, "not a number"},
		{"price", []string{"5-10"}, "not a number"},
		{"stock", []string{"1.000"}, "ambiguous"},
		{"stock", []string{"2,5"}, "whole"},
		{"stock", []string{"2k"}, "whole"},
		{"stock", []string{"99999999999"}, "too large"},
		{"starts_at", []string{"03/04/2031 10:00"}, "date_order"},
		{"starts_at", []string{"14/03/31 10:00"}, "two digits"},
		{"starts_at", []string{"2031-03-14"}, "no time"},
		{"starts_at", []string{"47921.4167"}, "serial"},
		{"starts_at", []string{"2031-02-30 10:00"}, "calendar"},
		{"starts_at", []string{"2031-03-14 24:01"}, "time of day"},
		{"starts_at", []string{"2031年3月14日 晚上0点"}, "time of day"},
		{"starts_at", []string{"2031年3月14日 晚上1:30"}, "time of day"},
		{"starts_at", []string{"2031-03-14 10:00 CST"}, "does not end in a time"},
		{"starts_at", []string{"2031-03-30 02:30"}, "no such time"},
		{"starts_at", []string{"2031-10-26 02:30"}, "ambiguous"},
	} {
		file := readWith(t, newReader(t, nil, "Europe/Berlin", "CNY"), table(c.column, c.values...))
		wantMistake(t, file, 2, c.column, c.cause)
	}
	wantMistake(t, read(t, header+"\nA,Tea,19.90,2.000,"+window, nil), 2, "stock", "ambiguous")
	wantMistake(t, read(t, table("starts_at", "14/03/2031 10:00", "03/15/2031 10:00"), nil), 3, "starts_at", "as in row 2")
}

func TestTimesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		order pb.DateOrder
		times []string // the first is read in the light of the others
		want  string
	}{
		{0, []string{"03/04/2031 10:00", "25/04/2031 10:00"}, "2031-04-03T10:00:00"},
		{0, []string{"03/04/2031 10:00", "03/25/2031 10:00"}, "2031-03-04T10:00:00"},
		{pb.DateOrder_DATE_ORDER_DMY, []string{"03/04/31 10:00"}, "2031-04-03T10:00:00"},
		{pb.DateOrder_DATE_ORDER_MDY, []string{"03-04-2031 10:00"}, "2031-03-04T10:00:00"},
		{0, []string{"03.04.2031, 10.30 Uhr"}, "2031-04-03T10:30:00"},
		{0, []string{"04/04/2031 12:05 a.m."}, "2031-04-04T00:05:00"},
		{0, []string{"3/14/31 8 PM"}, "2031-03-14T20:00:00"},
		{0, []string{"14-Mar-2031 10:00:30"}, "2031-03-14T10:00:30"},
		{0, []string{"Friday, March 14, 2031 10:00"}, "2031-03-14T10:00:00"},
		{0, []string{"2031年3月14日下午8点30分"}, "2031-03-14T20:30:00"},
		{0, []string{"2031/12/31  24：00"}, "2032-01-01T00:00:00"},
		{0, []string{"2031-03-14T02:00:00.000Z"}, "2031-03-14T10:00:00"},
		{0, []string{"2031-03-14 10:00 +0530"}, "2031-03-14T12:30:00"},
		{0, []string{"2031-03-14 10:00 GMT-5"}, "2031-03-14T23:00:00"},
	} {
		sale := firstSale(t, read(t, table("starts_at", c.times...), &pb.ImportOptions{DateOrder: c.order}))
		if got := rules.Time(sale.GetStartsAtMs(), time.FixedZone("", 8*3600)); got != c.want+"+08:00" {
			t.Errorf("%q is %s, want %s", c.times, got, c.want)
		}
	}
}

// FuzzPrice checks that an accepted price has just the significant digits that were typed.
func FuzzPrice(f *testing.F) {
	for _, seed := range []string{"19.90", "1.299,00", "￥1,299.00", "1.299", "1 299,5", ".5", "49,-", "1'000", "1.99e1"} {
		f.Add(seed)
	}
	reader := newReader(f, nil, "UTC", "CNY")
	significant := func(text string) string {
		return strings.Trim(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), ""), "0")
	}
	f.Fuzz(func(t *testing.T, price string) {
		file := readWith(t, reader, table("price", price))
		if len(file.Mistakes) > 0 || strings.Trim(price, "0123456789.,' -￥元") != "" {
			return
		}
		if got := money.Format(file.Rows[0].Sale.GetPrice(), "CNY"); significant(got) != significant(price) {
			t.Errorf("%q is read as %s", price, got)
		}
	})
}

// FuzzTime checks that an accepted time, written back in full, is the same instant.
func FuzzTime(f *testing.F) {
	for _, seed := range []string{
		"2031-03-14 10:00", "14.03.2031 24:00", "3/14/2031 8:00 PM", "2031年3月14日 20:00", "14 Mar 2031 10:00+01:00", "2031-10-26 02:30", "47921.5",
	} {
		f.Add(seed)
	}
	reader := newReader(f, nil, "Europe/Berlin", "CNY")
	f.Fuzz(func(t *testing.T, typed string) {
		file := readWith(t, reader, table("starts_at", typed))
		if len(file.Mistakes) > 0 {
			return
		}
		start := file.Rows[0].Sale.GetStartsAtMs()
		if again := firstSale(t, readWith(t, reader, table("starts_at", rules.Time(start, time.UTC)))); again.GetStartsAtMs() != start {
			t.Errorf("%q is %d, which reads back as %d", typed, start, again.GetStartsAtMs())
		}
	})
}

// FuzzFile checks that any bytes give either mistakes or valid sales.
func FuzzFile(f *testing.F) {
	for _, name := range []string{"goods.csv", "excel-german.csv", "excel-unicode.txt", "mistakes.csv"} {
		f.Add([]byte(sample(f, name)))
	}
	reader := newReader(f, nil, "Asia/Shanghai", "CNY")
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := reader.Read(data)
		if err != nil {
			return
		}
		if len(file.Rows)+len(file.Mistakes) == 0 {
			t.Error("the file has neither rows nor mistakes")
		}
		for _, row := range file.Rows {
			if faults := rules.Check(row.Sale); row.Sound && len(faults) > 0 {
				t.Errorf("row %d passed with %v", row.Number, faults)
			}
		}
	})
}
