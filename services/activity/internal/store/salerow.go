package store

import (
	"example.com/flashsale/internal/draw"
	pb "example.com/flashsale/proto/flashsale/v1"
)

type saleRow struct {
	ID             string
	SKU            string `gorm:"column:sku"`
	Title          string
	Description    string
	ImageURL       string
	Attributes     []*pb.Attribute `gorm:"serializer:json"`
	Price          int64
	ListPrice      int64
	Currency       string
	Stock          int64
	BaseStock      int64
	ShiftVersion   int64
	UnitLimit      int32
	StartsAtMs     int64
	EndsAtMs       int64
	HoldSeconds    int32
	PaySeconds     int32
	Checkout       string
	DrawAtMs       int64
	DrawSeed       []byte
	Eligibility    *pb.Eligibility `gorm:"serializer:json"`
	Challenge      bool
	Published      bool
	Paused         bool
	ImportedDigest []byte
	ImportedStock  int64
	Version        int64
	Revision       int64
	UpdatedAtMs    int64
}

func (saleRow) TableName() string { return "sales" }

func newSaleRow(r *Record, revision int64) *saleRow {
	s := r.Sale
	return &saleRow{
		ID: s.Id, SKU: s.Sku, Title: s.Title, Description: s.Description, ImageURL: s.ImageUrl, Attributes: s.Attributes,
		Price: s.Price, ListPrice: s.ListPrice, Currency: s.Currency, Stock: s.Stock, BaseStock: s.BaseStock, UnitLimit: s.Limit,
		StartsAtMs: s.StartsAtMs, EndsAtMs: s.EndsAtMs, HoldSeconds: s.HoldSeconds, PaySeconds: s.PaySeconds,
		Checkout: pb.Checkouts.Name(s.Checkout), DrawAtMs: s.DrawAtMs, Eligibility: s.Eligibility, Challenge: s.Challenge,
		Published: s.Published, Paused: s.Paused, Version: s.Version, UpdatedAtMs: s.UpdatedAtMs,
		DrawSeed: r.DrawSeed, ShiftVersion: r.ShiftVersion, ImportedDigest: r.ImportedDigest, ImportedStock: r.ImportedStock,
		Revision: revision,
	}
}

func (r *saleRow) record() *Record {
	checkout, _ := pb.Checkouts.Parse(r.Checkout)
	return &Record{
		Sale: &pb.Sale{
			Id: r.ID, Sku: r.SKU, Title: r.Title, Description: r.Description, ImageUrl: r.ImageURL, Attributes: r.Attributes,
			Price: r.Price, ListPrice: r.ListPrice, Currency: r.Currency, Stock: r.Stock, BaseStock: r.BaseStock, Limit: r.UnitLimit,
			StartsAtMs: r.StartsAtMs, EndsAtMs: r.EndsAtMs, HoldSeconds: r.HoldSeconds, PaySeconds: r.PaySeconds,
			Checkout: checkout, DrawAtMs: r.DrawAtMs, Eligibility: r.Eligibility, Challenge: r.Challenge,
			Published: r.Published, Paused: r.Paused, Version: r.Version, UpdatedAtMs: r.UpdatedAtMs,
			DrawCommitment: commitment(r.DrawSeed),
		},
		DrawSeed: r.DrawSeed, ShiftVersion: r.ShiftVersion, ImportedDigest: r.ImportedDigest, ImportedStock: r.ImportedStock,
	}
}

func commitment(seed []byte) []byte {
	if len(seed) == 0 {
		return nil
	}
	return draw.Commitment(seed)
}
