package gate

import (
	"encoding/binary"
	"strconv"
	"strings"
	"time"

	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// PublishGrace is how long after its admission an entry is either in the queue or will never be. So when
// the worker has finished a check that was queued later than that, an entry that is still marked
// queued was lost. No clock decides it: while the worker waits for a server, entries stay queued.
const PublishGrace = queue.PublishTimeout + 500*time.Millisecond

// stateLetters spells each pb.State, by its number, in a record.
const stateLetters = "?nqwscHUPECDR"

// The parts of a record, which prelude.lua describes. At 40 bytes at most, it fits Redis's 48-byte
// allocation, and keeps an entrant under 150 bytes.
const (
	markStart = 1
	idStart   = 7
	timeStart = 27
)

// Record is where a shopper stands in a sale, or why they were refused.
type Record struct {
	Refusal pb.Code
	State   pb.State
	// Mark is that of the shopper's latest order, whichever entry State is about.
	Mark    int64
	EntryID string
	// ExpiresMs is the deadline of a held or unpaid order.
	ExpiresMs int64
}

// Mark orders the news of a shopper's orders: by attempt, then by version.
func Mark(holding *pb.Holding) int64 {
	return int64(holding.Attempt)*(pb.MaxOrderVersion+1) + int64(holding.Version)
}

func letter(state pb.State) string { return stateLetters[state : state+1] }

func orderRecord(holding *pb.Holding) string {
	record := make([]byte, 0, 40)
	record = append(record, letter(holding.State)...)
	record = strconv.AppendInt(record, Mark(holding), 10)
	record = append(record, pb.EntryID(holding.OrderId)...)
	if holding.ExpiresAtMs != 0 {
		record = strconv.AppendInt(record, holding.ExpiresAtMs, 10)
	}
	return string(record)
}

func (v *View) parseRecord(text string) Record {
	if name, refused := strings.CutPrefix(text, "!"); refused {
		code, _ := pb.Codes.Parse(name)
		return Record{Refusal: code}
	}
	if len(text) < timeStart {
		return Record{State: pb.State_STATE_NONE}
	}
	record := Record{State: pb.State(strings.IndexByte(stateLetters, text[0])), EntryID: text[idStart:timeStart]}
	record.Mark, _ = strconv.ParseInt(text[markStart:idStart], 10, 64)
	var atMs int64
	if len(text) > timeStart {
		atMs, _ = strconv.ParseInt(text[timeStart:], 10, 64)
	}
	switch {
	case record.State != pb.State_STATE_QUEUED:
		record.ExpiresMs = atMs
	case atMs+PublishGrace.Milliseconds() < v.DrainedMs:
		record.State = pb.State_STATE_NONE
	}
	return record
}

func (v *View) parseRecords(texts []string) []Record {
	records := make([]Record, len(texts))
	for i, text := range texts {
		records[i] = v.parseRecord(text)
	}
	return records
}

const fingerprintBytes = 4

func appendFingerprint(packed []byte, userID string) []byte {
	return binary.LittleEndian.AppendUint32(packed, pb.Fingerprint(userID))
}

func unpackFingerprints(packed string) []uint32 {
	raw := []byte(packed)
	fingerprints := make([]uint32, len(raw)/fingerprintBytes)
	for i := range fingerprints {
		fingerprints[i] = binary.LittleEndian.Uint32(raw[i*fingerprintBytes:])
	}
	return fingerprints
}

func joinUnits(units []int64) string {
	var text []byte
	for _, unit := range units {
		text = append(strconv.AppendInt(text, unit, 10), ' ')
	}
	return string(text)
}
