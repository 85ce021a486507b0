package rules

import (
	"google.golang.org/protobuf/proto"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Draft returns the fields of a sale that an admin chooses, without those that the service keeps.
func Draft(sale *pb.Sale) *pb.Sale { return Edited(&pb.Sale{}, sale) }

// Edited returns the stored sale with the fields that an admin chooses taken from wanted.
func Edited(stored, wanted *pb.Sale) *pb.Sale {
	sale := proto.CloneOf(wanted)
	sale.Id, sale.Version, sale.UpdatedAtMs = stored.Id, stored.Version, stored.UpdatedAtMs
	sale.Published, sale.Paused = stored.Published, stored.Paused
	sale.BaseStock, sale.DrawCommitment = stored.BaseStock, stored.DrawCommitment
	return sale
}

// CheckEdit is Check for a changed sale. Running a sale can cut its stock to
// zero or end it before its start, and neither stands in the way of other edits.
func CheckEdit(stored, edited *pb.Sale) Faults {
	faults := Check(edited)
	if edited.Stock == stored.Stock {
		faults = faults.Without("stock")
	}
	if !MovesOpening(stored, edited) && edited.EndsAtMs == stored.EndsAtMs {
		faults = faults.Without("ends_at", "draw_at")
	}
	return faults
}

// Frozen lists the changes that the stored sale no longer allows. hasEntries
// matters only for an edit that MovesOpening.
func Frozen(stored, edited *pb.Sale, nowMs int64, hasEntries bool) Faults {
	if !stored.Published {
		return nil
	}
	var f Faults
	if edited.Stock != stored.Stock {
		f.add("stock", "of a published sale changes only by a stock change")
	}
	if edited.Sku != stored.Sku {
		f.add("sku", "cannot change once the sale is published")
	}
	if edited.Currency != stored.Currency {
		f.add("currency", "cannot change once the sale is published")
	}
	if edited.StartsAtMs != stored.StartsAtMs && hasEntries {
		f.add("starts_at", "cannot move once shoppers may have entered")
	}
	if edited.DrawAtMs != stored.DrawAtMs {
		if hasEntries {
			f.add("draw_at", "cannot move once shoppers may have entered")
		} else if stored.DrawAtMs != 0 && stored.DrawAtMs <= nowMs {
			f.add("draw_at", "cannot move once it has passed, as the seed is then public")
		}
	}
	if edited.EndsAtMs != stored.EndsAtMs && nowMs >= stored.EndsAtMs+pb.GateKeep.Milliseconds() {
		f.add("ends_at", "cannot move once the sale has been over for %.0f hours; copy the sale instead", pb.GateKeep.Hours())
	}
	return f
}

// MovesOpening reports whether an edit moves the start or the draw, which entries depend on.
func MovesOpening(stored, edited *pb.Sale) bool {
	return edited.StartsAtMs != stored.StartsAtMs || edited.DrawAtMs != stored.DrawAtMs
}

// Started reports whether shoppers can have entered the sale.
func Started(sale *pb.Sale, nowMs int64) bool { return sale.Published && nowMs >= sale.StartsAtMs }

// Publish puts a draft on the schedule, and fixes the stock that its units are numbered from.
func Publish(sale *pb.Sale) Faults {
	var f Faults
	if f.count("stock", sale.Stock, pb.MaxStock); f == nil {
		sale.Published, sale.BaseStock = true, sale.Stock
	}
	return f
}
