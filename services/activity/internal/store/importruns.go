package store

import (
	"errors"

	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// ErrRunExists says that another node has dealt with the file in this run.
var ErrRunExists = errors.New("the file's run is already recorded")

// ImportRun is what one daily run did with one file.
type ImportRun struct {
	ID int64 `gorm:"autoIncrement:false"`
	// SlotMs is the time for which the run was scheduled, and AtMs the time at which it took the file.
	SlotMs int64
	AtMs   int64
	File   string
	// Digest is of the file's bytes.
	Digest []byte
	// One of Summary and Problem is set.
	Summary *pb.ImportSummary `gorm:"serializer:json"`
	Problem *pb.Problem       `gorm:"serializer:json"`
}

// AddImportRun records a run, or fails with ErrRunExists.
func (tx *Tx) AddImportRun(run ImportRun) error {
	run.ID, run.AtMs = tx.nextRevision(), tx.NowMs
	err := tx.db.Create(&run).Error
	if sqldb.IsDuplicate(err) {
		return ErrRunExists
	}
	return err
}

// LastImportRun finds the latest run of a file, or returns nil.
func (v View) LastImportRun(file string) (*ImportRun, error) {
	return first[ImportRun](v.db.Where("file = ?", file).Order("id DESC"))
}

// ImportRuns lists a page of runs, newest first.
func (v View) ImportRuns(page *pb.Page) ([]*pb.ImportRun, string, error) {
	runs, next, err := newestFirst(v.db, page, "id", func(run *ImportRun) int64 { return run.ID })
	return mapRows(runs, func(run *ImportRun) *pb.ImportRun {
		return &pb.ImportRun{File: run.File, AtMs: run.AtMs, Summary: run.Summary, Problem: run.Problem}
	}), next, err
}

// FailedImports counts the files that failed in the run scheduled for that time.
func (v View) FailedImports(slotMs int64) (int64, error) {
	var failed int64
	err := v.db.Model(&ImportRun{}).Where("slot_ms = ? AND problem IS NOT NULL", slotMs).Count(&failed).Error
	return failed, err
}

// ImportedSlot is the scheduled time of the latest complete run, or 0.
func (v View) ImportedSlot() (int64, error) {
	head, err := v.state()
	return head.ImportSlotMs, err
}

// CompleteSlot marks the run scheduled for that time as complete.
func (tx *Tx) CompleteSlot(slotMs int64) error {
	return tx.db.Model(&state{ID: 1}).Where("import_slot_ms < ?", slotMs).Update("import_slot_ms", slotMs).Error
}
