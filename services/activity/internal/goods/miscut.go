package goods

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/sheet"
)

// miscut finds the mistake of a line in which a separator lacks its quotes, or a quote its partner.
func (h header) miscut(row sheet.Row) *pb.CellNote {
	width := min(len(h.cells), len(row.Cells))
	for i, text := range row.Cells[:width] {
		if holdsARow(text) {
			return Note(row.Number, trim(h.cells[i]), fmt.Sprintf(`%s runs on into the next row; close its opening quote (")`, cell{text: text}))
		}
	}
	// Under a header that ends in a separator, a value that is pushed aside lands in the nameless column.
	if len(row.Cells) > len(h.cells) && trim(h.cells[width-1]) == "" {
		width--
	}
	if slices.ContainsFunc(row.Cells[width:], func(text string) bool { return trim(text) != "" }) {
		return Note(row.Number, "", `the row has more cells than the header; put quotes (") around a value that contains the separator`)
	}
	return nil
}

var numberWithComma = regexp.MustCompile(`^[1-9]\d{0,2},(\d\d|\d{3}(\.\d\d?)?)$`)

// cutNumber looks at a row that has only empty cells too many. An unquoted 1,299.00 or 19,90 makes such a
// row if it pushes an empty cell out, and the cells between may still read as numbers.
func (h header) cutNumber(row sheet.Row) *pb.CellNote {
	// A cut is ruled out if it would have pushed out a required value, or moved a time to another column.
	ruledOut := func(after int) bool {
		return slices.ContainsFunc(h.columns, func(c column) bool {
			return c.required && (c.index == len(h.cells)-1 || c.kind == timeKind && c.index > after)
		})
	}
	for _, c := range h.columns {
		if whole := row.Cells[c.index] + "," + row.Cells[c.index+1]; c.kind == numberKind && numberWithComma.MatchString(whole) && !ruledOut(c.index) {
			return Note(row.Number, c.header, fmt.Sprintf(`the row has more cells than the header, and %s may be one number; put quotes (") around it, or delete the row's last comma`, whole))
		}
	}
	return nil
}

// holdsARow reports whether a cell of several lines has a row's separators, and a start and an end between them.
func holdsARow(text string) bool {
	const separatorsOfARow, timesOfARow, longestTime = 5, 2, 50
	if !strings.Contains(text, "\n") {
		return false
	}
	for _, separator := range ",;\t|" {
		if strings.Count(text, string(separator)) < separatorsOfARow {
			continue
		}
		times := 0
		for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == separator || r == '\n' }) {
			if len(piece) <= longestTime && beginsWithDate(cell{text: piece}) {
				times++
			}
		}
		if times >= timesOfARow {
			return true
		}
	}
	return false
}

func beginsWithDate(c cell) bool {
	text := foldDate(c)
	return slices.ContainsFunc([]*regexp.Regexp{yearFirst, yearLast, dayAndName, nameAndDay}, func(form *regexp.Regexp) bool { return form.MatchString(text) })
}
