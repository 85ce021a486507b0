package sheet

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// separatorLine tells Excel the separator. Excel hides it, so it is not a row.
var separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?\n`)

// Encoding looks up a name such as "gbk" or "windows-1252". The empty name is UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	known, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a known encoding, such as gbk, big5, shift_jis or windows-1252", name)
	}
	return known, nil
}

func openText(data []byte, encodingName string) (File, error) {
	charset, err := Encoding(encodingName)
	if err != nil {
		return File{}, err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), data)
	if err != nil {
		return File{}, fmt.Errorf("the text does not decode; check the encoding option: %w", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		return File{}, fmt.Errorf("line %d has bytes that do not decode; give the file's encoding, such as encoding=gbk, or save it as UTF-8",
			1+strings.Count(text[:at], "\n"))
	}

	separators := ",;\t|"
	if line := separatorLine.FindStringSubmatch(text); line != nil {
		text, separators = text[len(line[0]):], line[1]
	}
	var file File
	for _, separator := range []byte(separators) {
		file.Tables = append(file.Tables, Table{Separator: separator, Rows: splitRows(text, separator)})
	}
	return file, nil
}

// splitRows stands in for encoding/csv, which takes a typed `"Big" kettle` for
// an open quote and swallows the rows below, and which drops the empty lines
// that a spreadsheet numbers.
func splitRows(text string, separator byte) iter.Seq2[Row, error] {
	cutter := cellCutter{ends: string([]byte{separator, '\n'})}
	return func(yield func(Row, error) bool) {
		rest, width := text, 0
		for number := int32(1); rest != ""; number++ {
			row := Row{Number: number, Cells: make([]string, 0, width)}
			for more := true; more; {
				if len(row.Cells) == MaxColumns {
					yield(Row{}, tooWide(number))
					return
				}
				var cell string
				cell, rest = cutter.cut(rest)
				row.Cells = append(row.Cells, cell)
				more = rest != "" && rest[0] == separator
				rest = rest[min(1, len(rest)):]
			}
			if width = len(row.Cells); !yield(row, nil) {
				return
			}
		}
	}
}

// cellCutter takes cells off the front of a text.
type cellCutter struct {
	ends string // the separator and the line end
}

// cut returns the first cell, and the text from the separator or line end after it.
func (c cellCutter) cut(text string) (cell, rest string) {
	if inner, opens := strings.CutPrefix(strings.TrimLeft(text, " "), `"`); opens {
		end := c.standardQuote(inner)
		if end < 0 {
			end = c.typedQuote(inner)
		}
		if end >= 0 {
			return strings.ReplaceAll(inner[:end], `""`, `"`), strings.TrimLeft(inner[end+1:], " ")
		}
	}
	if end := strings.IndexAny(text, c.ends); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// standardQuote finds the closing quote of a cell whose inner quotes are doubled, or returns -1.
func (c cellCutter) standardQuote(inner string) int {
	for at := 0; ; at += len(`""`) {
		next := strings.IndexByte(inner[at:], '"')
		if next < 0 {
			return -1
		}
		if at += next; c.endsCell(inner[at+1:]) {
			return at
		}
		if inner[at+1] != '"' {
			return -1
		}
	}
}

// typedQuote finds, on the same line, the closing quote of a cell whose inner
// quotes are bare, as in `"24" screen, black"` and `"The "Big" one"`. It returns
// -1 where the first quote belongs to the text, as in `"Big" and "Small"`.
func (c cellCutter) typedQuote(inner string) int {
	quotes, nested := 1, false
	for at := 0; at < len(inner) && inner[at] != '\n'; at++ {
		if inner[at] != '"' {
			continue
		}
		if strings.HasSuffix(strings.TrimRight(inner[:at], " "), c.ends[:1]) {
			break // this quote opens a later cell
		}
		if quotes++; quotes == 2 {
			nested = strings.HasSuffix(inner[:at], " ")
		}
		if c.endsCell(inner[at+1:]) {
			if nested || quotes%2 == 1 {
				return at
			}
			break
		}
	}
	return -1
}

func (c cellCutter) endsCell(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || strings.IndexByte(c.ends, rest[0]) >= 0
}
