package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/xuri/excelize/v2"
)

func openWorkbook(data []byte, sheetName string) (File, error) {
	if err := checkArchive(data); err != nil {
		return File{}, err
	}
	// With both limits equal, excelize writes no temporary file, so there is nothing to close.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return File{}, damaged(err)
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return File{}, damaged(err)
	}
	names := book.GetSheetList()
	if len(names) == 0 {
		return File{}, damaged(errors.New("it has no sheets"))
	}

	file := File{Workbook: true, Epoch1904: properties.Date1904 != nil && *properties.Date1904}
	for _, name := range names {
		visible, err := book.GetSheetVisible(name)
		if err != nil {
			return File{}, damaged(err)
		}
		if sheetName == "" && visible || strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(sheetName)) {
			file.Tables = append(file.Tables, Table{Name: name, Rows: sheetRows(book, name)})
		}
	}
	if len(file.Tables) == 0 {
		return File{}, fmt.Errorf("the workbook has no sheet %.40q; set the sheet option to one of %q", sheetName, names)
	}
	return file, nil
}

func sheetRows(book *excelize.File, name string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := walkSheet(book, name, func(row Row) bool { return yield(row, nil) }); err != nil {
			yield(Row{}, err)
		}
	}
}

func walkSheet(book *excelize.File, name string, visit func(Row) bool) error {
	stored, err := book.Rows(name)
	if err != nil {
		return damaged(err)
	}
	shown := shownRows{}
	if shown.rows, err = book.Rows(name); err != nil {
		return damaged(err)
	}

	// Cells can share one long string, so their text is bounded apart from the file.
	textBytes := 0
	for number := int32(1); stored.Next(); number++ {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return damaged(err)
		}
		if len(cells) > MaxColumns {
			return tooWide(number)
		}
		for _, cell := range cells {
			textBytes += len(cell)
		}
		if textBytes > MaxBytes {
			return fmt.Errorf("%w: its cells hold more than %d MB of text; split it", ErrTooLarge, MaxBytes>>20)
		}
		if !visit(Row{Number: number, Cells: cells, Shown: func() ([]string, error) { return shown.at(number) }}) {
			return nil
		}
	}
	if err := stored.Error(); err != nil {
		return damaged(err)
	}
	return nil
}

// shownRows trails the stored values through a sheet, and moves only when asked.
type shownRows struct {
	rows   *excelize.Rows
	number int32
	cells  []string
}

func (s *shownRows) at(number int32) ([]string, error) {
	if s.number == number {
		return s.cells, nil
	}
	for ; s.number < number; s.number++ {
		s.rows.Next()
	}
	var err error
	if s.cells, err = s.rows.Columns(); err != nil {
		return nil, damaged(err)
	}
	return s.cells, nil
}

func damaged(cause error) error {
	return fmt.Errorf("this is not a readable .xlsx workbook (%w); save it again as .xlsx or CSV", cause)
}
