package goods

import (
	"fmt"
	"slices"
	"strings"

	"example.com/flashsale/services/activity/internal/sheet"
)

// record is a row of goods before its cells are understood.
type record struct {
	number int32
	// cells are in the order of the header's columns, up to the last that has a value.
	cells []cell
	// overflows marks a line of text with values beyond its header.
	overflows bool
}

// collect gathers the rows below the header, without those that only lay the table out.
func collect(table sheet.Table, h header, workbook bool) ([]record, error) {
	var records []record
	for row, err := range table.Rows {
		if err != nil {
			return nil, err
		}
		if row.Number <= h.row || len(row.Cells) == 0 || slices.Equal(row.Cells, h.cells) {
			continue
		}
		cells, err := h.pick(row, workbook)
		if err != nil {
			return nil, err
		}
		if len(cells) == 0 || h.isTotal(cells) {
			continue
		}
		if len(records) == MaxRows {
			return nil, fmt.Errorf("%w: it has more than %d rows; split it", sheet.ErrTooLarge, MaxRows)
		}
		beyond := row.Cells[min(len(h.cells), len(row.Cells)):]
		overflows := !workbook && slices.ContainsFunc(beyond, func(text string) bool { return trim(text) != "" })
		records = append(records, record{number: row.Number, cells: cells, overflows: overflows})
	}
	return records, nil
}

// pick takes the cells of the header's columns from a row.
func (h header) pick(row sheet.Row, workbook bool) ([]cell, error) {
	var cells []cell
	for i, column := range h.columns {
		if column.index >= len(row.Cells) {
			continue
		}
		c := cell{text: trim(row.Cells[column.index])}
		if c.text == "" {
			continue
		}
		c.stored = workbook && storedNumeral.MatchString(c.text)
		// A format makes 42 the code 0042, and tells midnight from a bare date.
		if c.stored && (column.kind == textKind || column.kind == timeKind && allDigits(c.text)) {
			shown, err := row.Shown()
			if err != nil {
				return nil, err
			}
			if c.shown = c.text; column.index < len(shown) {
				c.shown = shown[column.index]
			}
		}
		if cells == nil {
			cells = make([]cell, 0, min(len(h.columns), len(row.Cells)))
		}
		cells = append(append(cells, make([]cell, i-len(cells))...), c)
	}
	return cells, nil
}

// isTotal recognises a row of sums: one that is labelled so and has no times.
func (h header) isTotal(cells []cell) bool {
	labelled := false
	for i, c := range cells {
		if h.columns[i].kind == timeKind && strings.ContainsAny(c.text, "0123456789") {
			return false
		}
		switch strings.ToLower(strings.TrimRight(c.text, ":：")) {
		case "total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "合计", "总计", "小计":
			labelled = true
		}
	}
	return labelled
}
