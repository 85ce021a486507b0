package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	_ "time/tzdata" // the shop's zone must resolve on a machine that has no zone files
	"unicode"

	"example.com/flashsale/internal/api"
)

// terminal prints results for people, or as JSON. Shoppers and spreadsheets supply much of the text, so
// all of it goes through printable.
type terminal struct {
	out, notices io.Writer
	json         bool
	zone         *time.Location
	// err is the first failure to write.
	err error
}

// show prints a result as JSON, or else as describe has it.
func show[Result any](t *terminal, result Result, describe func()) error {
	if t.json {
		printJSON(t, result)
	} else {
		describe()
	}
	return nil
}

func printJSON[Result any](t *terminal, result Result) {
	encoder := json.NewEncoder(t.out)
	encoder.SetIndent("", "  ")
	t.err = cmp.Or(t.err, encoder.Encode(result))
}

func (t *terminal) line(format string, args ...any) {
	_, err := fmt.Fprintln(t.out, printable(fmt.Sprintf(format, args...)))
	t.err = cmp.Or(t.err, err)
}

// table lines up rows of cells. Text that may be wide, such as a title, goes in the last column.
func (t *terminal) table(rows ...[]string) {
	columns := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := api.Map(row, func(cell string) string { return cmp.Or(printable(cell), "-") })
		_, err := fmt.Fprintln(columns, strings.Join(cells, "\t"))
		t.err = cmp.Or(t.err, err)
	}
	t.err = cmp.Or(t.err, columns.Flush())
}

// time shows a time in the shop's zone. It can be typed back as it is.
func (t *terminal) time(at time.Time) string {
	return at.In(t.zone).Format("2006-01-02 15:04:05-07:00")
}

func (t *terminal) optionalTime(at *time.Time) string {
	if at == nil {
		return ""
	}
	return t.time(*at)
}

// printable spells out the characters that would move the cursor, command the terminal or reorder a line.
func printable(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func number[N int32 | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// count writes "1 sale" or "2 sales".
func count[N int | int32 | int64](n N, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
