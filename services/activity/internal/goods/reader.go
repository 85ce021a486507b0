package goods

import (
	"fmt"
	"strings"
	"unicode"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/rules"
)

// reader turns the records of one file into its rows and mistakes.
type reader struct {
	file     *File
	currency money.Currency
	numbers  numberStyle
	times    timeReader
	// absent lists the required fields that the header has already been faulted for.
	absent []string
	// timed marks the columns in which a date cell has a time of day.
	timed []bool
}

func (r *reader) readAll(records []record) {
	for _, f := range r.file.header.missing() {
		r.absent = append(r.absent, f.name)
	}
	r.timed = make([]bool, len(r.file.header.columns))
	// A cell near the bottom may settle how one near the top is read.
	for _, record := range records {
		r.observe(record)
	}
	r.file.Rows = make([]Row, len(records))
	for i, record := range records {
		before := len(r.file.Mistakes)
		row := &r.file.Rows[i]
		r.readRow(record, row)
		row.Sound = len(r.file.Mistakes) == before && r.absent == nil
	}
}

func (r *reader) observe(record record) {
	if record.miscut != nil {
		return
	}
	for i, c := range record.cells {
		switch r.file.header.columns[i].kind {
		case numberKind:
			r.numbers.observe(c)
		case timeKind:
			r.times.dates.observe(c, record.number)
			r.timed[i] = r.timed[i] || c.stored && !allDigits(c.text)
		case textKind:
		}
	}
}

func (r *reader) readRow(record record, row *Row) {
	sale := &pb.Sale{}
	row.Number, row.Sale = record.number, sale
	rules.FillDefaults(sale, r.currency)
	fault := func(column, message string) {
		r.file.Mistakes = append(r.file.Mistakes, Note(record.number, column, message))
	}
	if record.miscut != nil {
		r.file.Mistakes = append(r.file.Mistakes, record.miscut)
		return
	}
	if r.absent == nil && !r.hasFigures(record) {
		fault("", "the row has no price, stock or time; complete it, or delete it if it holds a remark or units")
		return
	}

	unread := r.absent[:len(r.absent):len(r.absent)]
	for i, column := range r.file.header.columns {
		var c cell
		if i < len(record.cells) {
			c = record.cells[i]
		}
		if r.timed[i] && c.isBareDate() {
			c.amongTimes = true
			row.Notes = append(row.Notes, fmt.Sprintf("%s shows only a date, and holds 00:00 at the start of that day", column.header))
		}
		if err := r.readCell(column, c, sale); err != nil {
			fault(column.header, err.Error())
			unread = append(unread, column.name)
		}
	}
	for _, broken := range rules.Check(sale).Without(unread...) {
		fault(r.file.Column(broken.Field), broken.Message)
	}
}

func (r *reader) readCell(column column, c cell, sale *pb.Sale) error {
	switch {
	case c.text == "" && column.required:
		return fmt.Errorf("%s is required, and the cell is empty", column.name)
	case c.text == "":
		return nil
	case c.text[0] == '#' && formulaError.MatchString(c.text):
		return fmt.Errorf("%s is a spreadsheet's error in place of a value; mend the cell", c)
	case column.attribute == "":
		return column.read(r, c, sale)
	}
	sale.Attributes = append(sale.Attributes, &pb.Attribute{Name: column.attribute, Value: c.line()})
	return nil
}

func (r *reader) hasFigures(record record) bool {
	for i, c := range record.cells {
		if r.file.header.columns[i].kind != textKind && strings.ContainsFunc(c.text, unicode.IsDigit) {
			return true
		}
	}
	return false
}
