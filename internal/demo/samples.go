package demo

import (
	"time"

	"example.com/flashsale/internal/api"
)

// Short deadlines let a visitor see an unclaimed unit come back.
const (
	holdSeconds = 120
	paySeconds  = 300
)

// sample is one of the demo's goods. Prices are whole, so they suit any currency.
type sample struct {
	name, title, description string
	attributes               []api.Attribute
	price, listPrice         string
	stock                    int64
	limit                    int32
	// These count from the moment of seeding.
	startsIn, endsIn, drawIn time.Duration
	membersOnly              bool
}

func (s sample) sku() string { return "demo-" + s.name }

func (s sample) sale(now time.Time) api.SaleInput {
	at := func(d time.Duration) api.Field[string] { return api.Set(now.Add(d).Format(time.RFC3339)) }
	sale := api.SaleInput{
		SKU: api.Set(s.sku()), Title: api.Set(s.title), Description: api.Set(s.description), Attributes: api.Set(s.attributes),
		ImageURL: api.Set("/demo/static/" + s.name + ".svg"),
		Price:    api.Set(s.price), ListPrice: api.Set(s.listPrice), Stock: api.Set(s.stock), Limit: api.Set(max(s.limit, 1)),
		StartsAt: at(s.startsIn), EndsAt: at(s.endsIn),
		HoldSeconds: api.Set[int32](holdSeconds), PaySeconds: api.Set[int32](paySeconds),
	}
	if s.drawIn != 0 {
		sale.DrawAt = at(s.drawIn)
	}
	if s.membersOnly {
		sale.Eligibility = api.Set(api.Eligibility{Claim: memberClaim, Values: []string{"true"}})
	}
	return sale
}

// samples are in the order of their starts. The first is on sale at once, to anyone.
func samples() []sample {
	return []sample{{
		name: "headphones", title: "Wireless noise-cancelling headphones",
		description: "Soft memory-foam cushions, and a battery that lasts a week of commutes. They fold flat into the case that comes with them.",
		attributes:  []api.Attribute{{Name: "Colour", Value: "Midnight blue"}, {Name: "Battery", Value: "40 hours"}},
		price:       "299", listPrice: "899", stock: 100, startsIn: -4 * time.Minute, endsIn: 4 * time.Hour,
	}, {
		name: "kettle", title: "Gooseneck pour-over kettle",
		description: "A slow, steady pour for filter coffee. It works on gas and on induction.",
		attributes:  []api.Attribute{{Name: "Capacity", Value: "0.9 litres"}, {Name: "Material", Value: "Enamelled steel, walnut"}},
		price:       "89", listPrice: "219", stock: 200, limit: 2, startsIn: -3 * time.Minute, endsIn: 3 * time.Hour,
	}, {
		name: "sneakers", title: "Limited-edition court sneakers",
		description: "Only twenty pairs were made in this colour, so they go by a draw. Entering early gains nothing.",
		attributes:  []api.Attribute{{Name: "Size", Value: "EU 42"}, {Name: "Upper", Value: "Leather and suede"}},
		price:       "499", listPrice: "1099", stock: 20, startsIn: -2 * time.Minute, drawIn: 3 * time.Minute, endsIn: 15 * time.Minute,
	}, {
		name: "tea", title: "First-flush green tea gift set",
		description: "A tin of spring tea and a glazed cup. To buy it, tick the member box when you sign in.",
		attributes:  []api.Attribute{{Name: "Weight", Value: "100 g"}},
		price:       "59", listPrice: "168", stock: 50, startsIn: -time.Minute, endsIn: 2 * time.Hour, membersOnly: true,
	}, {
		name: "camera", title: "Instant camera",
		description: "Prints a picture the size of a card in ninety seconds. Ten sheets of film are in the box.",
		attributes:  []api.Attribute{{Name: "Lens", Value: "60 mm"}},
		price:       "199", listPrice: "599", stock: 30, startsIn: time.Minute, endsIn: 20 * time.Minute,
	}, {
		name: "watch", title: "Sport smartwatch",
		description: "Tracks runs, swims and sleep for ten days on a charge.",
		attributes:  []api.Attribute{{Name: "Case", Value: "41 mm"}, {Name: "Water resistance", Value: "50 m"}},
		price:       "399", listPrice: "999", stock: 60, startsIn: time.Minute, endsIn: 20 * time.Minute,
	}, {
		name: "lamp", title: "Adjustable desk lamp",
		description: "Warm light that dims smoothly, on an arm that stays where you put it.",
		attributes:  []api.Attribute{{Name: "Reach", Value: "55 cm"}},
		price:       "69", listPrice: "159", stock: 150, startsIn: time.Hour, endsIn: 90 * time.Minute,
	}, {
		name: "backpack", title: "Canvas daypack",
		description: "Waxed canvas, with a padded sleeve for a 14-inch laptop.",
		attributes:  []api.Attribute{{Name: "Volume", Value: "18 litres"}},
		price:       "119", listPrice: "329", stock: 80, startsIn: time.Hour, endsIn: 90 * time.Minute,
	}}
}
