package line

import (
	"database/sql/driver"
	"encoding/binary"
	"fmt"
)

const wordBytes = 8

// packed is a list of numbers in one column.
type packed[Word ~uint64] []Word

// GormDataType keeps GORM from taking the list for a relation.
func (packed[Word]) GormDataType() string { return "bytes" }

// Value implements driver.Valuer.
func (p packed[Word]) Value() (driver.Value, error) {
	raw := make([]byte, 0, len(p)*wordBytes)
	for _, word := range p {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(word))
	}
	return raw, nil
}

// Scan implements sql.Scanner.
func (p *packed[Word]) Scan(column any) error {
	raw, isBytes := column.([]byte)
	if !isBytes && column != nil || len(raw)%wordBytes != 0 {
		return fmt.Errorf("a %T of %d bytes is not a list of words", column, len(raw))
	}
	*p = make(packed[Word], len(raw)/wordBytes)
	for i := range *p {
		(*p)[i] = Word(binary.LittleEndian.Uint64(raw[i*wordBytes:]))
	}
	return nil
}

// seat is an entry's number in 48 bits, then in 16 the quantity that it waits for: 0 once it is vacant.
type seat uint64

func newSeat(number int64, quantity int32) seat { return seat(number)<<16 | seat(quantity) }

func (s seat) number() int64   { return int64(s >> 16) }
func (s seat) quantity() int32 { return int32(uint16(s)) }
func (s seat) taken() bool     { return s.quantity() != 0 }

// tally is a block's number in 32 bits, then in 16 each how many wait there and their smallest quantity.
// Tallies therefore sort as their blocks do.
type tally uint64

func newTally(block, waiting int64, smallest int32) tally {
	return tally(block)<<32 | tally(waiting)<<16 | tally(smallest)
}

func (t tally) block() int64    { return int64(t >> 32) }
func (t tally) waiting() int64  { return int64(uint16(t >> 16)) }
func (t tally) smallest() int32 { return int32(uint16(t)) }

// smaller is min, where 0 stands for no quantity.
func smaller(a, b int32) int32 {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
