package goods

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	pb "example.com/flashsale/proto/flashsale/v1"
)

const (
	dayFirst   = pb.DateOrder_DATE_ORDER_DMY
	monthFirst = pb.DateOrder_DATE_ORDER_MDY
)

// Each form captures the three parts of a date, then the rest of the cell.
var (
	yearFirst  = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?: ?[日号])?(\D.*|\d\d?[:时点].*|)$`)
	yearLast   = regexp.MustCompile(`^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(\D.*|)$`)
	dayAndName = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]{3,9})\.?,?[ -](\d{4}|\d\d)([^\d:].*|)$`)
	nameAndDay = regexp.MustCompile(`^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(\D.*|)$`)
	weekday    = regexp.MustCompile(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
)

// date is a day as it was written; it may not exist.
type date struct{ year, month, day int }

// dateStyle is the order of day and month in one file.
type dateStyle struct {
	order pb.DateOrder
	// source is what settled the order, for messages.
	source string
}

func foldDate(c cell) string {
	text := strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(c.text))), " ")
	return text[len(weekday.FindString(text)):]
}

// observe lets the first date that has only one reading settle the order.
func (s *dateStyle) observe(c cell, row int32) {
	if s.order != pb.DateOrder_DATE_ORDER_UNSPECIFIED || c.stored {
		return
	}
	parts := yearLast.FindStringSubmatch(foldDate(c))
	if parts == nil {
		return
	}
	switch first, second := atoi(parts[1]), atoi(parts[2]); {
	case first <= 12 && second > 12:
		s.order = monthFirst
	case first > 12 && second <= 12 && len(parts[3]) == 4: // 14/03/31 may begin with its year
		s.order = dayFirst
	default:
		return
	}
	s.source = fmt.Sprintf("as in row %d", row)
}

// cut reads the date at the front of a cell, and returns what follows it.
func (s *dateStyle) cut(c cell) (date, string, error) {
	text := foldDate(c)
	if p := yearFirst.FindStringSubmatch(text); p != nil {
		return date{atoi(p[1]), atoi(p[2]), atoi(p[3])}, p[4], nil
	}
	if p := yearLast.FindStringSubmatch(text); p != nil {
		d, err := s.inOrder(c, p[1], p[2], p[3], text[len(p[1])] == '.')
		return d, p[4], err
	}
	if p := dayAndName.FindStringSubmatch(text); p != nil {
		return date{fullYear(p[3]), monthNumber(p[2]), atoi(p[1])}, p[4], nil
	}
	if p := nameAndDay.FindStringSubmatch(text); p != nil {
		return date{fullYear(p[3]), monthNumber(p[1]), atoi(p[2])}, p[4], nil
	}
	if n := splitNumber(text); n.numeral != "" && n.unit == "" && allDigits(strings.NewReplacer(".", "", ",", "").Replace(n.numeral)) {
		return date{}, "", fmt.Errorf("%s is a number, perhaps a spreadsheet's serial date; format the column as date and time, and save again", c)
	}
	return date{}, "", fmt.Errorf("%s is not a date and time such as 2031-03-14 10:00", c)
}

func (s *dateStyle) inOrder(c cell, first, second, year string, dotted bool) (date, error) {
	d := date{year: fullYear(year), month: atoi(second), day: atoi(first)}
	switch {
	case s.order == monthFirst:
		d.month, d.day = d.day, d.month
	case s.order == dayFirst:
	case len(year) == 2:
		return date{}, fmt.Errorf("%s is ambiguous, as its year has two digits; write the year in full, or set date_order to dmy or mdy", c)
	case !dotted && d.day != d.month && d.month <= 12: // whoever writes 03.04.2031 puts the day first
		return date{}, fmt.Errorf("%s is ambiguous, as nothing in the file says whether day or month comes first; set date_order to dmy or mdy, or write the year first", c)
	}
	if d.month > 12 && d.day <= 12 {
		return date{}, fmt.Errorf("%s is not in the order %s, %s; write every date in one order", c, pb.DateOrders.Name(s.order), s.source)
	}
	return d, nil
}

// midnight is the start of the day in UTC, if there is such a day.
func (d date) midnight() (time.Time, bool) {
	start := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	return start, start.Day() == d.day && int(start.Month()) == d.month
}

func fullYear(digits string) int {
	if len(digits) == 2 {
		return 2000 + atoi(digits)
	}
	return atoi(digits)
}

// monthNumber reads an English month's name or its beginning. Any other is month 0, which no date has.
func monthNumber(name string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}

// atoi reads a few digits that a pattern has matched. An absent group is 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
