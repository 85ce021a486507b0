package goods

import (
	"errors"
	"fmt"

	"example.com/flashsale/services/activity/internal/sheet"
)

// headerSearchRows is how far down the header may stand, below titles and export details.
const headerSearchRows = 50

// locate finds the table that holds the goods, and its header: the first row
// that names every required column, or else the row that comes closest.
func locate(file sheet.File, n naming) (sheet.Table, header, error) {
	var (
		best      sheet.Table
		closest   header
		complete  []string
		unread    error
		anyValues bool
	)
	for _, table := range file.Tables {
		h, err := findHeader(table, n)
		unread = errors.Join(unread, err)
		anyValues = anyValues || h.row != 0
		if len(h.missing()) == 0 {
			complete = append(complete, table.Name)
		}
		if h.beats(closest) {
			best, closest = table, h
		}
	}
	switch {
	case len(complete) > 1 && file.Workbook:
		return best, closest, fmt.Errorf("the sheets %q each hold goods; choose one with the sheet option", complete)
	case len(complete) == 0 && unread != nil:
		return best, closest, unread
	case !anyValues:
		return best, closest, errors.New("the file is empty")
	case len(closest.columns) == 0:
		return best, closest, fmt.Errorf("none of the first %d rows is a header such as sku, title, price, stock, starts_at, ends_at; "+
			"add one, or name the columns with the option column=FIELD=HEADER, and check the encoding option", headerSearchRows)
	}
	return best, closest, nil
}

func findHeader(table sheet.Table, n naming) (header, error) {
	var closest header
	for row, err := range table.Rows {
		if err != nil {
			return closest, err
		}
		if row.Number > headerSearchRows {
			break
		}
		h := n.readHeader(row)
		if len(h.missing()) == 0 {
			return h, nil
		}
		if h.beats(closest) || closest.row == 0 && len(h.ignored) > 0 {
			closest = h
		}
	}
	return closest, nil
}

func (h header) beats(other header) bool {
	if mine, theirs := len(h.missing()), len(other.missing()); mine != theirs {
		return mine < theirs
	}
	return len(h.columns) > len(other.columns)
}
