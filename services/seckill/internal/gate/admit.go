package gate

import (
	"context"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Read gives the view and up to pb.MaxBatch shoppers' records. Without the sale, it gives the view and ErrLost.
func (g *Gate) Read(ctx context.Context, saleID string, userIDs []string) (*View, []Record, error) {
	args := make([]any, len(userIDs))
	for i := range userIDs {
		args[i] = &userIDs[i]
	}
	return g.records(ctx, &g.read, saleID, args)
}

// Look gives the view, whether the sale is loaded or not.
func (g *Gate) Look(ctx context.Context, saleID string) (*View, error) {
	view, _, err := g.run(ctx, &g.read, saleID, nil)
	return view, err
}

// Intake is what admission depends on, besides the sale's terms.
type Intake struct {
	// MaxBacklog is how many of the sale's entries may wait for the worker.
	MaxBacklog int
	// HaveAddresses is whether the shoppers are known to have default addresses.
	HaveAddresses bool
}

// Admit marks up to pb.MaxBatch entries as queued, and gives each one's record or refusal. The caller
// must publish every entry whose record is queued, under the record's id.
func (g *Gate) Admit(ctx context.Context, saleID string, intake Intake, entries []*pb.Entry) (*View, []Record, error) {
	args := make([]any, 0, 4+3*len(entries))
	args = append(args, intake.MaxBacklog, PublishGrace.Milliseconds(), pb.MaxWins, intake.HaveAddresses)
	var asks askWriter
	for _, entry := range entries {
		// The client writes what a pointer points to, and a pointer in an interface allocates nothing.
		args = append(args, &entry.UserId, &entry.Id, asks.text(entry, 0))
	}
	return g.records(ctx, &g.admit, saleID, args)
}

func (g *Gate) records(ctx context.Context, s *script, saleID string, args []any) (*View, []Record, error) {
	view, list, err := g.run(ctx, s, saleID, args)
	if err != nil {
		return nil, nil, err
	}
	if !view.Flag.Loaded {
		return view, nil, ErrLost
	}
	return view, view.parseRecords(list), nil
}

// Place notes that up to pb.MaxBatch entries wait in the line or, given another state, that they have
// left it for that one.
func (g *Gate) Place(ctx context.Context, saleID string, state pb.State, entries []*pb.Entry) (*View, error) {
	args := append(make([]any, 0, 2+2*len(entries)), letter(state), nil)
	var fingerprints []byte
	for _, entry := range entries {
		args = append(args, &entry.UserId, &entry.Id)
		fingerprints = appendFingerprint(fingerprints, entry.UserId)
	}
	args[1] = fingerprints
	view, _, err := g.records(ctx, &g.place, saleID, args)
	return view, err
}
