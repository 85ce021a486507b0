package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/internal/api"
)

// seed returns once shoppers can see every sample, which is a moment after it is published.
func (d *Demo) seed(ctx context.Context) error {
	if err := d.restock(ctx); err != nil {
		return err
	}
	sales, err := d.currentSales(ctx, time.Now())
	if err != nil {
		return err
	}
	for _, sale := range sales {
		if _, err := get[api.Sale](ctx, d.shop, "/v1/sales/"+sale.ID); err != nil {
			return fmt.Errorf("the catalogue does not show %s yet: %s", sale.SKU, err.Error())
		}
	}
	return nil
}

// restock gives a sale to each sample that has none. It is safe to repeat, and changes no sale that exists.
func (d *Demo) restock(ctx context.Context) error {
	now := time.Now().UTC().Truncate(time.Second)
	sales, err := d.currentSales(ctx, now)
	if err != nil {
		return err
	}
	// A visitor must always find something that anyone can buy at once.
	buyable := slices.ContainsFunc(sales, func(sale api.AdminSale) bool {
		return sale.State == api.SaleOpen && sale.DrawAt == nil && sale.Eligibility == nil
	})
	for n, goods := range samples() {
		listed := slices.ContainsFunc(sales, func(sale api.AdminSale) bool { return sale.SKU == goods.sku() })
		if listed && (buyable || n > 0) {
			continue
		}
		draft, err := d.admin.CreateSale(ctx, goods.sale(now))
		if err != nil {
			return fmt.Errorf("create %s: %w", goods.sku(), err)
		}
		if _, err := d.admin.Publish(ctx, draft.ID); err != nil {
			return fmt.Errorf("publish %s: %w", goods.sku(), err)
		}
	}
	return nil
}

// currentSales lists the published sales of the samples that have not ended.
func (d *Demo) currentSales(ctx context.Context, now time.Time) ([]api.AdminSale, error) {
	var sales []api.AdminSale
	for _, goods := range samples() {
		for sale, err := range d.admin.Sales(ctx, adminclient.SaleFilter{SKU: goods.sku(), EndsAfter: now.UTC().Format(time.RFC3339)}) {
			if err != nil {
				return nil, fmt.Errorf("list the sales of %s: %w", goods.sku(), err)
			}
			if sale.State != api.SaleDraft && sale.State != api.SaleEnded {
				sales = append(sales, sale)
			}
		}
	}
	return sales, nil
}
