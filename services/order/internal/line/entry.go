package line

import (
	"slices"

	"gorm.io/gorm"

	"example.com/flashsale/internal/draw"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// The states of an entry, as GetPlaces reports them.
const (
	waiting = pb.State_STATE_WAITING
	served  = pb.State_STATE_QUEUED
	dropped = pb.State_STATE_CLOSED
	left    = pb.State_STATE_NONE
)

// entry is one joining of a line. It stays when it no longer waits, so that a repeat changes nothing.
type entry struct {
	SaleID  string
	Number  int64
	EntryID string
	// UserID is emptied when the shopper joins again, but for an entry with a ticket. A shopper thus has
	// at most two entries to their name, however often they come and go.
	UserID    string
	Quantity  int32
	Price     int64
	State     pb.State
	HasTicket bool
}

func (entry) TableName() string { return "line_entries" }

func (e *entry) ticket() draw.Ticket { return draw.NewTicket(uint32(e.Number), e.EntryID) }

func (e *entry) proto() *pb.Entry {
	return &pb.Entry{Id: e.EntryID, UserId: e.UserID, Quantity: e.Quantity, Price: e.Price, JoinLine: true}
}

// keysPerQuery stays below 1,000, from where MariaDB turns a list of keys into a join.
const keysPerQuery = 500

// lookup is a condition on a sale and a list of keys.
type lookup string

// Without the plus, SQLite would walk all of the sale's entries by their primary key. MySQL ignores it.
const (
	byNumber  lookup = "sale_id = ? AND number IN ?"
	byEntryID lookup = "+sale_id = ? AND entry_id IN ?"
	byUserID  lookup = "+sale_id = ? AND user_id IN ?"
)

// findIn reads a sale's rows that have one of the keys.
func findIn[Row entry | block, Key int64 | string](tx *gorm.DB, saleID string, by lookup, keys []Key) ([]*Row, error) {
	var all []*Row
	for some := range slices.Chunk(keys, keysPerQuery) {
		var rows []*Row
		if err := tx.Where(string(by), saleID, some).Find(&rows).Error; err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

// waitingEntries reads the entries under which these shoppers wait.
func waitingEntries(tx *gorm.DB, saleID string, userIDs []string) ([]*entry, error) {
	entries, err := findIn[entry](tx, saleID, byUserID, slices.Compact(slices.Sorted(slices.Values(userIDs))))
	return slices.DeleteFunc(entries, func(e *entry) bool { return e.State != waiting }), err
}

// seated reads the entries that have these seats, in the same order.
func seated(tx *gorm.DB, saleID string, seats []seat) ([]*entry, error) {
	numbers := make([]int64, len(seats))
	indexes := make(map[int64]int, len(seats))
	for i, s := range seats {
		numbers[i], indexes[s.number()] = s.number(), i
	}
	entries, err := findIn[entry](tx, saleID, byNumber, numbers)
	slices.SortFunc(entries, func(a, b *entry) int { return indexes[a.Number] - indexes[b.Number] })
	return entries, err
}

func updateEntries[Value string | bool | pb.State](tx *gorm.DB, entries []*entry, column string, value Value) error {
	for some := range slices.Chunk(entries, keysPerQuery) {
		numbers := make([]int64, len(some))
		for i, e := range some {
			numbers[i] = e.Number
		}
		if err := tx.Model(&entry{}).Where(string(byNumber), some[0].SaleID, numbers).Update(column, value).Error; err != nil {
			return err
		}
	}
	return nil
}
