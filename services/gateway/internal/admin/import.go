package admin

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	chunkBytes = 256 << 10
	xlsxType   = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

type importStream = pb.ActivityService_ImportSalesClient

// importSales passes the file on and the answer back piece by piece, so the gateway holds neither.
func (s *server) importSales(ctx context.Context, c *call) error {
	options, err := importOptions(actorOf(ctx), c.query)
	if err != nil {
		return err
	}
	if c.r.ContentLength > api.MaxImportBytes {
		return httpio.TooLarge(api.MaxImportBytes)
	}
	if strings.HasPrefix(c.r.Header.Get("Content-Type"), "multipart/") {
		return problem.Invalid("send the file itself as the body and not as a form: with curl, --data-binary @FILE")
	}
	stream, err := s.Activity.ImportSales(ctx)
	if err != nil {
		return err
	}
	// To a sender, the service's early refusal looks like the end of the stream. Recv has its reason.
	if err := upload(stream, options, http.MaxBytesReader(c.w, c.r.Body, api.MaxImportBytes)); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	if !options.DryRun {
		s.Changed(ctx)
	}
	return s.replyImport(ctx, c, options.DryRun, first, stream)
}

// upload closes the stream only after the whole file, so a file that was cut off is never imported.
func upload(stream importStream, options *pb.ImportOptions, file io.Reader) error {
	if err := stream.Send(&pb.ImportSalesRequest{Part: &pb.ImportSalesRequest_Options{Options: options}}); err != nil {
		return err
	}
	for {
		chunk, err := io.ReadAll(io.LimitReader(file, chunkBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return httpio.TooLarge(api.MaxImportBytes)
		}
		if err != nil {
			return problem.Invalid("the file was cut off or came too slowly")
		}
		if len(chunk) == 0 {
			return stream.CloseSend()
		}
		if err := stream.Send(&pb.ImportSalesRequest{Part: &pb.ImportSalesRequest_Chunk{Chunk: chunk}}); err != nil {
			return err
		}
	}
}

func (s *server) replyImport(ctx context.Context, c *call, dryRun bool, first *pb.ImportSalesResponse, rest importStream) error {
	const end = "]}"
	withoutItems := httpio.Encode(api.Import{
		ImportSummary: api.NewImportSummary(first.Summary), DryRun: dryRun, Timezone: s.Shop.Zone.String(), Items: []api.ImportedSale{},
	})
	c.beginStream("application/json", "")
	pending, separator := bytes.NewBuffer(bytes.TrimSuffix(withoutItems, []byte(end))), ""
	write := func(part *pb.ImportSalesResponse) error {
		now := time.Now()
		flags := s.flags(ctx, now, api.Map(part.Items, (*pb.ImportedSale).GetSale)...)
		for _, item := range part.Items {
			pending.WriteString(separator)
			pending.Write(httpio.Encode(api.NewImportedSale(item, flags[item.Sale.Id], now)))
			separator = ","
		}
		_, err := pending.WriteTo(c.w)
		return err
	}
	if err := write(first); err != nil {
		return err
	}
	if err := rpc.Each(rest, write); err != nil {
		return err
	}
	_, err := io.WriteString(c.w, end)
	return err
}

func (s *server) listImportRuns(ctx context.Context, c *call) error {
	page, err := httpio.Page(c.query)
	if err != nil {
		return err
	}
	list, err := s.Activity.ListImportRuns(ctx, &pb.ListImportRunsRequest{Page: page})
	if err != nil {
		return err
	}
	return reply(c, api.NewList(list.Runs, list.NextCursor, api.NewImportRun))
}

func (s *server) getImportTemplate(ctx context.Context, c *call) error {
	contentType, filename := csvType, "goods.csv"
	switch c.query.Get("format") {
	case "", "csv":
	case "xlsx":
		contentType, filename = xlsxType, "goods.xlsx"
	default:
		return problem.Invalid("format must be csv or xlsx")
	}
	template, err := s.Activity.GetImportTemplate(ctx, &pb.GetImportTemplateRequest{Xlsx: contentType == xlsxType})
	if err != nil {
		return err
	}
	c.beginStream(contentType, filename)
	_, err = c.w.Write(template.File)
	return err
}
