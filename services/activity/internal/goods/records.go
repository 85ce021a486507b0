package goods

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/sheet"
)

// record is a row of goods before its cells are understood.
type record struct {
	number int32
	// cells are in the order of the header's columns, up to the last that has a value.
	cells []cell
	// miscut is set for a line of text that did not split into the cells that its author meant.
	miscut *pb.CellNote
}

// collect gathers the rows below the header, without those that only lay the table out.
func collect(table sheet.Table, h header, workbook bool) ([]record, error) {
	var records []record
	// cutNumbers are by the index of their record. They count only if the file's rows do not all end in a comma.
	cutNumbers, anyFits := map[int]*pb.CellNote{}, false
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
		next := record{number: row.Number, cells: cells}
		if !workbook {
			next.miscut = h.miscut(row)
		}
		if len(row.Cells) <= len(h.cells) {
			anyFits = true
		} else if table.Separator == ',' && next.miscut == nil {
			cutNumbers[len(records)] = h.cutNumber(row)
		}
		records = append(records, next)
	}
	if anyFits {
		for i, mistake := range cutNumbers {
			records[i].miscut = mistake
		}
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
		if workbook && storedNumeral.MatchString(c.text) {
			var err error
			if c, err = storedCell(c.text, column, row); err != nil {
				return nil, err
			}
		}
		if cells == nil {
			cells = make([]cell, 0, min(len(h.columns), len(row.Cells)))
		}
		cells = append(append(cells, make([]cell, i-len(cells))...), c)
	}
	return cells, nil
}

// storedCell makes the cell of a workbook's numeral. Some programs store 42 as 42.0, and a barcode as 6.901234567892E12.
func storedCell(numeral string, column column, row sheet.Row) (cell, error) {
	c := cell{text: numeral, stored: true, shown: numeral}
	if value, err := strconv.ParseFloat(numeral, 64); err == nil && math.Abs(value) < inexactFrom {
		c.text = strconv.FormatFloat(value, 'f', -1, 64)
	}
	// A format makes 42 the code 0042, and tells midnight from a bare date.
	if column.kind == numberKind || column.kind == timeKind && !allDigits(c.text) {
		return c, nil
	}
	shown, err := row.Shown()
	if column.index < len(shown) {
		c.shown = shown[column.index]
	}
	if column.kind == textKind && c.shown == numeral {
		c.text = numeral // it may be text that only looks like a number
	}
	return c, err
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
