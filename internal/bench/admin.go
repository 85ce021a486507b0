package bench

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/internal/api"
)

// scaling times a job at a size and at a tenth of it.
func (b *bench) scaling(name string, size int, timed func(size int) (time.Duration, error)) error {
	// The large one goes first, so that the small one is not slowed by a cold start.
	large, err := timed(size)
	if err != nil {
		return err
	}
	small, err := timed(size / 10)
	if err == nil {
		b.note(fmt.Sprintf(name, size), seconds, ofSmallSize, sample{value: large.Seconds(), baseline: small.Seconds()})
	}
	return err
}

func (b *bench) importGoods(ctx context.Context) error {
	const maxRows = 100_000
	return b.scaling("import of %d rows", min(len(b.crowd)/2, maxRows), func(rows int) (time.Duration, error) {
		file, batch, start := bytes.NewBufferString("sku,title,price,stock,starts_at,ends_at\n"), rand.Text()[:8], time.Now().AddDate(1, 0, 0).Truncate(time.Hour)
		for i := range rows {
			at := start.Add(time.Duration(i%240) * time.Hour)
			fmt.Fprintf(file, "bench-%s-%d,Benchmark item %d,%d,100,%s,%s\n", batch, i, i, 1+i%500, stamp(at), stamp(at.Add(time.Hour)))
		}
		began := time.Now()
		result, err := b.admin.Import(ctx, file, adminclient.ImportOptions{})
		if err == nil && int(result.Created) != rows {
			err = fmt.Errorf("%d of %d rows were created", result.Created, rows)
		}
		return time.Since(began), err
	})
}

// lineCounter counts an export without keeping it.
type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

func (b *bench) export(ctx context.Context) error {
	whole, err := b.soldToAll(ctx)
	if err != nil {
		return err
	}
	tenth, err := b.sellTo(ctx, b.crowd[:len(b.crowd)/10], api.SaleInput{})
	if err != nil {
		return err
	}
	sales := map[int]string{len(b.crowd): whole.ID, len(b.crowd) / 10: tenth.ID}
	return b.scaling("export of %d orders", len(b.crowd), func(orders int) (time.Duration, error) {
		var lines lineCounter
		began := time.Now()
		err := b.admin.ExportOrders(ctx, adminclient.OrderFilter{SaleID: sales[orders]}, &lines)
		if err == nil && int(lines) != orders+1 {
			err = fmt.Errorf("the export of %d orders has %d lines", orders, lines)
		}
		return time.Since(began), err
	})
}

// pages times what the console loads, filters that match nothing too, as those must look the furthest.
func (b *bench) pages(ctx context.Context) error {
	s, err := b.soldToAll(ctx)
	if err != nil {
		return err
	}
	today := time.Now().UTC().Truncate(24 * time.Hour)
	for _, page := range [][2]string{
		{"console login", "/login"},
		{"today's sales", "/admin/v1/sales?ends_after=" + stamp(today) + "&starts_before=" + stamp(today.AddDate(0, 0, 2))},
		{"ledger", "/admin/v1/sales/" + s.ID + "/ledger"},
		{"orders", "/admin/v1/orders"},
		{"orders of a sale", "/admin/v1/orders?sale_id=" + s.ID},
		{"orders of a sale, rare state", "/admin/v1/orders?state=refunded&sale_id=" + s.ID},
		{"orders in a rare state", "/admin/v1/orders?state=refunded"},
		{"orders of a shopper", "/admin/v1/orders?user_id=nobody"},
		{"orders of yesterday", "/admin/v1/orders?from=" + stamp(today.AddDate(0, 0, -1)) + "&to=" + stamp(today)},
		{"refunds due", "/admin/v1/payments?state=refund_due"},
		{"events", "/admin/v1/events"},
		{"admin log", "/admin/v1/actions"},
		{"imports", "/admin/v1/imports"},
		{"block list", "/admin/v1/blocks"},
		{"dead letters", "/admin/v1/dead-letters"},
	} {
		took, err := medianTime(3, func(int) error { return b.fetchPage(ctx, page[1]) })
		if err != nil {
			return err
		}
		b.note("page: "+page[0], milliseconds, alone, sample{value: inMilliseconds(took)})
	}
	return nil
}

func (b *bench) fetchPage(ctx context.Context, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(b.adminURL, "/")+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+b.adminToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s answered %s", path, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
