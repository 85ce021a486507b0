package api

import (
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// MaxImportBytes is the largest file of goods.
const MaxImportBytes = 50 << 20

// ImportSummary counts what an import did with the rows.
type ImportSummary struct {
	Created        int32    `json:"created"`
	Updated        int32    `json:"updated"`
	Unchanged      int32    `json:"unchanged"`
	IgnoredColumns []string `json:"ignored_columns"`
}

// NewImportSummary converts a service's summary.
func NewImportSummary(summary *pb.ImportSummary) ImportSummary {
	return ImportSummary{summary.GetCreated(), summary.GetUpdated(), summary.GetUnchanged(), orEmpty(summary.GetIgnoredColumns())}
}

// Import is the answer to an import.
type Import struct {
	ImportSummary
	DryRun bool `json:"dry_run"`
	// Timezone is the zone in which times without an offset were read.
	Timezone string `json:"timezone"`
	// Items are in the file's order. They come last, so that the gateway can stream them.
	Items []ImportedSale `json:"items"`
}

// ImportedSale is a row as it was understood. In a dry run, a new sale has an empty id.
type ImportedSale struct {
	Sale
	Row int32 `json:"row"`
	// Change is "created", "updated" or "unchanged".
	Change string `json:"change"`
	// Notes say what is worth a look, such as the SKU's other coming sales.
	Notes []string `json:"notes"`
}

// NewImportedSale converts a service's row. The flag may be nil.
func NewImportedSale(item *pb.ImportedSale, flag *pb.Flag, now time.Time) ImportedSale {
	shown := ImportedSale{
		Sale: NewSale(item.Sale, flag, now), Row: item.Row,
		Change: pb.ImportChanges.Name(item.Change), Notes: orEmpty(item.Notes),
	}
	shown.Stock = item.Sale.Stock
	return shown
}

// ImportRun is what the daily schedule did with a file. It has a summary or a problem.
type ImportRun struct {
	File    string         `json:"file"`
	At      time.Time      `json:"at"`
	Summary *ImportSummary `json:"summary"`
	Problem *Problem       `json:"problem"`
}

// NewImportRun converts a service's run.
func NewImportRun(run *pb.ImportRun) ImportRun {
	shown := ImportRun{File: run.File, At: Time(run.AtMs)}
	if run.Problem != nil {
		shown.Problem = NewProblem(run.Problem)
	} else {
		shown.Summary = new(NewImportSummary(run.Summary))
	}
	return shown
}
