package store

import (
	pb "example.com/flashsale/proto/flashsale/v1"
)

type actionRow struct {
	ID      int64 `gorm:"autoIncrement:false"`
	AtMs    int64
	Actor   string
	Kind    string
	Subject string
	Detail  string
}

func (actionRow) TableName() string { return "actions" }

// Log adds lines to the log of admin actions, at the transaction's time.
func (tx *Tx) Log(actions ...*pb.Action) error {
	return tx.db.CreateInBatches(mapRows(actions, func(a *pb.Action) *actionRow {
		return &actionRow{ID: tx.nextRevision(), AtMs: tx.NowMs, Actor: a.Actor, Kind: a.Kind, Subject: a.Subject, Detail: a.Detail}
	}), insertRows).Error
}

// Actions lists a page of the log, newest first.
func (v View) Actions(request *pb.ListActionsRequest) ([]*pb.Action, string, error) {
	query := whereSet(whereSet(v.db, "subject = ?", request.GetSubject()), "actor = ?", request.GetActor())
	rows, next, err := newestFirst(query, request.GetPage(), "id", func(row *actionRow) int64 { return row.ID })
	return mapRows(rows, func(row *actionRow) *pb.Action {
		return &pb.Action{AtMs: row.AtMs, Actor: row.Actor, Kind: row.Kind, Subject: row.Subject, Detail: row.Detail}
	}), next, err
}
