// Package sheet reads an .xlsx workbook or delimited text as rows of cells.
// It knows nothing of what the cells mean.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
)

const (
	// MaxBytes bounds a file, its unzipped parts together, and the text of its cells together.
	MaxBytes = 50 << 20

	// MaxColumns bounds a row, whose cost in a workbook follows its last column and not its bytes.
	MaxColumns = 1000
)

var (
	// ErrTooLarge marks a file that is past a limit, whatever it holds.
	ErrTooLarge = errors.New("the file is too large")
	// ErrTooManyBytes is the ErrTooLarge of a file longer than MaxBytes.
	ErrTooManyBytes = fmt.Errorf("%w: the limit is %d MB; split it", ErrTooLarge, MaxBytes>>20)
)

// File is an opened file.
type File struct {
	// Tables are the places where the data may be: the sheets of a workbook,
	// or a text split by each separator in turn.
	Tables []Table
	// Workbook tells an .xlsx file from text.
	Workbook bool
	// Epoch1904 says that the workbook counts its dates from 1904.
	Epoch1904 bool
}

// Table is one grid of cells.
type Table struct {
	// Name is a sheet's name. It is empty for text.
	Name string
	// Separator is what splits a text's cells. It is 0 for a sheet.
	Separator byte
	// Rows starts at the top each time it is ranged over, and ends after an error.
	Rows iter.Seq2[Row, error]
}

// Row is one row of a table.
type Row struct {
	// Number is the number that a spreadsheet shows beside the row.
	Number int32
	// Cells hold the stored values: a workbook's number or date is its bare numeral.
	Cells []string
	// Shown gives the cells with their number formats applied. It is nil for
	// text, costs a second pass over the sheet, and works until the next row is read.
	Shown func() ([]string, error)
}

// Open tells a workbook from text by its first bytes. sheetName applies to a
// workbook and encoding to text; either may be empty.
func Open(data []byte, sheetName, encoding string) (File, error) {
	switch {
	case len(data) > MaxBytes:
		return File{}, ErrTooManyBytes
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return openWorkbook(data, sheetName)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return File{}, errors.New("this is an old .xls workbook, or one with a password; save it as .xlsx without a password")
	default:
		return openText(data, encoding)
	}
}

func tooWide(row int32) error {
	return fmt.Errorf("%w: row %d has more than %d columns", ErrTooLarge, row, MaxColumns)
}
