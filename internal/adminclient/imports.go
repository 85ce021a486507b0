package adminclient

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"example.com/flashsale/internal/api"
)

// ImportOptions says how to read a file of goods, and what to do with it.
type ImportOptions struct {
	DryRun, Publish            bool
	Encoding, DateOrder, Sheet string
	// Columns are each FIELD=HEADER.
	Columns []string
}

// Import uploads a file of goods. Its mistakes are in the problem's Errors.
func (c *Client) Import(ctx context.Context, file io.Reader, options ImportOptions) (api.Import, error) {
	query := values(map[string]string{
		"dry_run": strconv.FormatBool(options.DryRun), "publish": strconv.FormatBool(options.Publish),
		"encoding": options.Encoding, "date_order": options.DateOrder, "sheet": options.Sheet,
	})
	query["column"] = options.Columns
	return fetch[api.Import](ctx, c, request{
		method: http.MethodPost, path: "/imports", query: query, body: file,
		header: http.Header{"Content-Type": {"application/octet-stream"}},
	})
}

// ImportTemplate downloads a file to fill in. The format is csv or xlsx.
func (c *Client) ImportTemplate(ctx context.Context, format string, to io.Writer) error {
	return c.download(ctx, get("/imports/template", url.Values{"format": {format}}), to)
}

// ImportRuns lists what the daily schedule did with each file, newest first.
func (c *Client) ImportRuns(ctx context.Context) iter.Seq2[api.ImportRun, error] {
	return walk[api.ImportRun](ctx, c, "/imports", nil)
}
