package store

// StockRequest is one stock change, under the key that makes it safe to repeat.
type StockRequest struct {
	SaleID string `gorm:"primaryKey"`
	Key    string `gorm:"primaryKey;column:request_key"`
	Delta  int64
	Actor  string
	// Pending is set until the order service is known to have made the change.
	Pending bool
	AtMs    int64
}

const stockRequestKey = "sale_id = ? AND request_key = ?"

// StockRequest finds a request, or returns nil.
func (v View) StockRequest(saleID, key string) (*StockRequest, error) {
	return first[StockRequest](v.db.Where(stockRequestKey, saleID, key))
}

// PendingStockRequests lists every pending request, oldest first. There are
// none at rest, as a request waits only for one call to the order service.
func (v View) PendingStockRequests() ([]StockRequest, error) {
	var requests []StockRequest
	err := v.db.Where("pending = ?", true).Order("at_ms").Find(&requests).Error
	return requests, err
}

// SaveStockRequests stores new requests, or the new state of old ones.
func (tx *Tx) SaveStockRequests(requests ...StockRequest) error { return upsert(tx, requests...) }

// DropStockRequest forgets a request that is pending, and reports whether it was.
func (tx *Tx) DropStockRequest(request StockRequest) (bool, error) {
	dropped := tx.db.Where("pending = ?", true).Delete(&StockRequest{}, stockRequestKey, request.SaleID, request.Key)
	return dropped.RowsAffected > 0, dropped.Error
}
