package goods

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/flashsale/pkg/money"
)

// Template is a file to fill in: every column, and one example that is on sale on the day after now.
type Template struct {
	headers []string
	example []any // the cell types of excelize
}

// NewTemplate makes the template for a shop. now is in the shop's zone.
func NewTemplate(now time.Time, currency money.Currency) Template {
	year, month, day := now.Date()
	start := time.Date(year, month, day+1, 10, 0, 0, 0, time.UTC)
	example := map[string]any{
		"sku": "TEA-0017", "title": "Longjing tea 250 g", "currency": string(currency), "price": 49, "list_price": 128,
		"stock": 200, "limit": 2, "starts_at": start, "ends_at": start.Add(2 * time.Hour),
	}
	var t Template
	for _, f := range fields {
		t.headers = append(t.headers, f.name)
		t.example = append(t.example, example[f.name])
	}
	t.headers, t.example = append(t.headers, "attribute: Origin"), append(t.example, "Hangzhou")
	return t
}

// CSV begins with a byte-order mark, so that Excel opens and saves it as UTF-8.
func (t Template) CSV() ([]byte, error) {
	example := make([]string, len(t.example))
	for i, value := range t.example {
		if wall, isTime := value.(time.Time); isTime {
			example[i] = wall.Format("2006-01-02 15:04")
		} else if value != nil {
			example[i] = fmt.Sprint(value)
		}
	}
	file := bytes.NewBufferString("\ufeff")
	err := csv.NewWriter(file).WriteAll([][]string{t.headers, example})
	return file.Bytes(), err
}

// Workbook formats whole columns, so that a typed SKU keeps its zeros and a typed time shows in full.
func (t Template) Workbook() ([]byte, error) {
	const columnWidth = 20
	book := excelize.NewFile()
	name := book.GetSheetName(0)
	formats := map[kind]string{textKind: "@", numberKind: "General", timeKind: "yyyy-mm-dd hh:mm"}
	for i := range t.headers {
		format := formats[textKind]
		if i < len(fields) {
			format = formats[fields[i].kind]
		}
		style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		letter, letterErr := excelize.ColumnNumberToName(i + 1)
		if err := errors.Join(styleErr, letterErr,
			book.SetColWidth(name, letter, letter, columnWidth),
			book.SetCellStr(name, letter+"1", t.headers[i]),
			book.SetCellValue(name, letter+"2", t.example[i]),
			book.SetColStyle(name, letter, style),
		); err != nil {
			return nil, fmt.Errorf("write the column %s: %w", t.headers[i], err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		return nil, fmt.Errorf("write the workbook: %w", err)
	}
	return file.Bytes(), nil
}
