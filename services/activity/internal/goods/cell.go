package goods

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// A spreadsheet keeps so many digits of a number, and so rounds whole numbers from inexactFrom on.
const (
	exactDigits = 15
	inexactFrom = 1e15
)

// cell is one value of the file, without the space around it.
type cell struct {
	text string
	// stored marks a workbook's number or date, whose text is a bare numeral.
	stored bool
	// shown is a stored cell with its format applied, where the format decides the meaning.
	shown string
	// amongTimes marks a date cell whose column has times of day. Programs that write
	// workbooks format such a column's midnights as bare dates.
	amongTimes bool
}

func (c cell) String() string { return fmt.Sprintf("%.60q", c.text) }

// trim also drops what is pasted along unseen: zero-width spaces, direction marks and padding NULs.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\u200e' || r == '\u200f' || r == '\ufeff'
	})
}

var (
	formulaError = regexp.MustCompile(`^#(N/A|NV|(REF|VALUE|DIV/0|NULL|NUM|SPILL|CALC|BEZUG|WERT)!|NAME\?|####+)$`)
	roundedCode  = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
	// guardedCode is how exports keep a spreadsheet from reading a code as a number: ="0042" or '0042.
	guardedCode = regexp.MustCompile(`^(?:="(.*)"|'(\d+))$`)
)

// paragraphs is the text as the operator sees it, with its line breaks.
func (c cell) paragraphs() string {
	text := c.text
	if c.stored {
		text = trim(c.shown)
	}
	return strings.ReplaceAll(strings.ReplaceAll(norm.NFC.String(text), "\r\n", "\n"), "\u00a0", " ")
}

// line is the text on one line. A break in such a cell only made it fit its column.
func (c cell) line() string {
	text := c.paragraphs()
	if !strings.ContainsAny(text, "\n\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func (c cell) sku() (string, error) {
	sku := c.line()
	if parts := guardedCode.FindStringSubmatch(sku); parts != nil {
		return parts[1] + parts[2], nil
	}
	switch {
	case c.lostDigits():
		return "", rounded(c)
	case !roundedCode.MatchString(sku):
		return sku, nil
	case c.stored && allDigits(c.text):
		return c.text, nil // the cell shows a barcode rounded, but holds it whole
	default:
		return "", rounded(c)
	}
}

// lostDigits reports whether the cell is a number too long for a spreadsheet, whatever its format shows.
func (c cell) lostDigits() bool {
	value, err := strconv.ParseFloat(c.text, 64)
	if !c.stored || err != nil || value < inexactFrom {
		return false
	}
	return c.shown != c.text || allDigits(c.text) && strings.Trim(c.text[exactDigits:], "0") == ""
}

func rounded(c cell) error {
	return fmt.Errorf("%s is a code that a spreadsheet has rounded as a number; format the column as text and enter the code again", c)
}

func (c cell) yesOrNo() (bool, error) {
	switch word := strings.ToLower(c.text); {
	case slices.Contains([]string{"yes", "y", "true", "1", "是", "ja", "wahr"}, word):
		return true, nil
	case slices.Contains([]string{"no", "n", "false", "0", "否", "nein", "falsch"}, word):
		return false, nil
	}
	return false, fmt.Errorf("%s is neither yes nor no", c)
}

func (c cell) checkout() (pb.Checkout, error) {
	checkout, known := pb.Checkouts.Parse(strings.ToLower(c.text))
	if !known {
		return 0, fmt.Errorf("%s is not one of %s", c, strings.Join(pb.Checkouts.All(), ", "))
	}
	return checkout, nil
}

// eligibility reads a rule such as "tier=gold,platinum".
func (c cell) eligibility() (*pb.Eligibility, error) {
	claim, values, found := strings.Cut(strings.Replace(c.text, "＝", "=", 1), "=")
	if !found {
		return nil, errors.New(c.String() + " is not a rule; write a claim and its allowed values, such as tier=gold,platinum")
	}
	rule := &pb.Eligibility{Claim: trim(claim)}
	for value := range strings.FieldsFuncSeq(values, func(r rune) bool { return strings.ContainsRune(",，、|;", r) }) {
		rule.Values = append(rule.Values, trim(value))
	}
	return rule, nil
}
