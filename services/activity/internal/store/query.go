package store

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/flashsale/pkg/paging"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// insertRows is the number of rows in one INSERT.
const insertRows = 25

// upsert stores rows whose only unique key is the primary one.
func upsert[Row any](tx *Tx, rows ...Row) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(rows, insertRows).Error
}

// first returns the first row that a query finds, or nil.
func first[Row any](query *gorm.DB) (*Row, error) {
	var rows []*Row
	if err := query.Limit(1).Find(&rows).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

// whereSet adds a condition, unless its value is zero.
func whereSet[Value comparable](query *gorm.DB, condition string, value Value) *gorm.DB {
	var zero Value
	if value == zero {
		return query
	}
	return query.Where(condition, value)
}

// newestFirst reads a page of a table by a column that only rises.
func newestFirst[Row any](query *gorm.DB, page *pb.Page, column string, key func(*Row) int64) ([]*Row, string, error) {
	before, limit, err := paging.Parse[int64](page)
	if err != nil {
		return nil, "", err
	}
	if before != nil {
		query = query.Where(column+" < ?", *before)
	}
	var rows []*Row
	if err := query.Order(column + " DESC").Limit(limit + 1).Find(&rows).Error; err != nil {
		return nil, "", err
	}
	rows, next := paging.Cut(rows, limit, key)
	return rows, next, nil
}

func mapRows[From, To any](rows []From, convert func(From) To) []To {
	converted := make([]To, len(rows))
	for i, row := range rows {
		converted[i] = convert(row)
	}
	return converted
}
