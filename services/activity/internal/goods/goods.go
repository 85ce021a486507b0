// Package goods reads an operator's spreadsheet as sales.
//
// It takes files as people save and type them, and reports every mistake with
// its row and column. Where a cell could mean two things, only the options or
// the file's other cells settle it; otherwise that is a mistake too.
package goods

import (
	"errors"
	"strings"
	"time"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/sheet"
)

// MaxRows is the most rows of goods in one file.
const MaxRows = 100_000

// Reader reads files with one set of options.
type Reader struct {
	options *pb.ImportOptions
	naming  naming
	zone    *time.Location
}

// NewReader checks the options. zone is that of times without an offset, and
// currency that of rows which name none.
func NewReader(options *pb.ImportOptions, zone *time.Location, currency money.Currency) (*Reader, error) {
	if _, err := sheet.Encoding(options.GetEncoding()); err != nil {
		return nil, err
	}
	n, err := newNaming(options.GetColumns(), currency)
	return &Reader{options: options, naming: n, zone: zone}, err
}

// File is what a file says.
type File struct {
	// Rows are in the file's order, and include those with mistakes.
	Rows []Row
	// Mistakes is empty for a file that can be imported.
	Mistakes []*pb.CellNote
	// Ignored names the columns that fill no field.
	Ignored []string

	header header
}

// Row is one row of goods.
type Row struct {
	// Number is the number that the spreadsheet shows.
	Number int32
	// Sale has defaults for what the row leaves out, and zero for what it gets wrong.
	Sale *pb.Sale
	// Sound says that the row has no mistake.
	Sound bool
	// Notes say what is worth a look in the preview.
	Notes []string
}

// Read reads a workbook or delimited text. Its only error is one that wraps
// sheet.ErrTooLarge; whatever else is wrong is among the file's mistakes.
func (r *Reader) Read(data []byte) (*File, error) {
	file, err := r.read(data)
	if err != nil && !errors.Is(err, sheet.ErrTooLarge) {
		return &File{Mistakes: []*pb.CellNote{Note(0, "", strings.ToValidUTF8(err.Error(), "?"))}}, nil
	}
	return file, err
}

func (r *Reader) read(data []byte) (*File, error) {
	source, err := sheet.Open(data, r.options.GetSheet(), r.options.GetEncoding())
	if err != nil {
		return nil, err
	}
	table, h, err := locate(source, r.naming)
	if err != nil {
		return nil, err
	}
	file := &File{Mistakes: h.mistakes(r.naming), Ignored: h.ignored, header: h}
	records, err := collect(table, h, source.Workbook)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		file.Mistakes = append(file.Mistakes, Note(h.row, "", "there are no goods below the header"))
	}

	rows := reader{file: file, currency: r.naming.currency, times: timeReader{
		zone: r.zone, epoch1904: source.Epoch1904, dates: dateStyle{order: r.options.GetDateOrder(), source: "as date_order says"},
	}}
	rows.readAll(records)
	return file, nil
}

// Note is a remark about a cell. Row 0 is the file as a whole, and an empty column the row as a whole.
func Note(row int32, column, message string) *pb.CellNote {
	return &pb.CellNote{Row: row, Column: column, Message: message}
}

// Column is the header of the column that fills a field, or the field's name if there is none.
func (f *File) Column(field string) string {
	if c, found := f.header.find(field); found {
		return c.header
	}
	return field
}
