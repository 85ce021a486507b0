package store

import (
	pb "example.com/flashsale/proto/flashsale/v1"
)

// blockRow outlives its block, so that the gateways learn that it was lifted.
type blockRow struct {
	UserID   string `gorm:"primaryKey"`
	Blocked  bool
	Reason   string
	AtMs     int64
	Revision int64
}

func (blockRow) TableName() string { return "blocks" }

func (r *blockRow) block() *pb.Block {
	return &pb.Block{UserId: r.UserID, Blocked: r.Blocked, Reason: r.Reason, AtMs: r.AtMs}
}

// Block finds where a shopper stands. One who was never blocked is not.
func (v View) Block(userID string) (*pb.Block, error) {
	row, err := first[blockRow](v.db.Where("user_id = ?", userID))
	if row == nil {
		return &pb.Block{UserId: userID}, err
	}
	return row.block(), nil
}

// Blocks lists a page of the blocks in force, newest first.
func (v View) Blocks(page *pb.Page) ([]*pb.Block, string, error) {
	rows, next, err := newestFirst(v.db.Where("blocked = ?", true), page, "revision", func(row *blockRow) int64 { return row.Revision })
	return mapRows(rows, (*blockRow).block), next, err
}

// SaveBlock stores a block, or its lifting.
func (tx *Tx) SaveBlock(block *pb.Block) error {
	return upsert(tx, &blockRow{UserID: block.UserId, Blocked: block.Blocked, Reason: block.Reason, AtMs: block.AtMs, Revision: tx.nextRevision()})
}
