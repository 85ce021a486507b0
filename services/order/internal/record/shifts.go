package record

import (
	"cmp"
	"database/sql"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Shifts reads the shifts of those sales that have one.
func Shifts(tx *gorm.DB, saleIDs []string) (map[string]*pb.Shift, error) {
	shifts := map[string]*pb.Shift{}
	err := inLists(saleIDs, func(part []string) error {
		query := tx.Table("order_shifts").Select("sale_id, added, retired, version").Where("sale_id IN ?", part)
		return eachRow(query, func(row *sql.Rows) error {
			saleID, shift := "", &pb.Shift{}
			err := row.Scan(&saleID, &shift.Added, &shift.Retired, &shift.Version)
			shifts[saleID] = shift
			return err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("read shifts: %w", err)
	}
	return shifts, nil
}

// Shift reads one sale's shift, which is zero if its stock never changed.
func Shift(tx *gorm.DB, saleID string) (*pb.Shift, error) {
	shifts, err := Shifts(tx, []string{saleID})
	return cmp.Or(shifts[saleID], &pb.Shift{}), err
}

// AddShift adds to a sale's shift, and so locks it.
func AddShift(tx *gorm.DB, saleID string, by *pb.Shift) error {
	return tx.Table("order_shifts").Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "sale_id"}},
		DoUpdates: clause.Assignments(map[string]any{
			"added":   gorm.Expr("added + ?", by.Added),
			"retired": gorm.Expr("retired + ?", by.Retired),
			"version": gorm.Expr("version + ?", by.Version),
		}),
	}).Create(map[string]any{"sale_id": saleID, "added": by.Added, "retired": by.Retired, "version": by.Version}).Error
}
