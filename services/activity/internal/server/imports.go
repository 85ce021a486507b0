package server

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/goods"
	"example.com/flashsale/services/activity/internal/sheet"
)

const itemsPerMessage = 200

// ImportSales takes a file, all or nothing.
func (s *Server) ImportSales(stream grpc.BidiStreamingServer[pb.ImportSalesRequest, pb.ImportSalesResponse]) error {
	var options *pb.ImportOptions
	var file []byte
	err := rpc.Each(stream, func(part *pb.ImportSalesRequest) error {
		if (options == nil) != (part.GetOptions() != nil) {
			return problem.Invalid("an import sends its options once, before the file")
		}
		if options == nil {
			options = part.GetOptions()
		}
		if file = append(file, part.GetChunk()...); len(file) > sheet.MaxBytes {
			return problem.New(pb.Code_CODE_TOO_LARGE, "%v", sheet.ErrTooManyBytes)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := checkActor(options.GetActor()); err != nil {
		return err
	}
	result, err := s.Importer.Import(stream.Context(), options, file, nil)
	if err != nil {
		return err
	}

	summary := result.Summary
	for items := range slices.Chunk(result.Items, itemsPerMessage) {
		if err := stream.Send(&pb.ImportSalesResponse{Summary: summary, Items: items}); err != nil {
			return err
		}
		summary = nil
	}
	return nil
}

// GetImportTemplate gives a file to fill in.
func (s *Server) GetImportTemplate(ctx context.Context, request *pb.GetImportTemplateRequest) (*pb.GetImportTemplateResponse, error) {
	template := goods.NewTemplate(time.UnixMilli(s.Store.Read(ctx).NowMs).In(s.Shop.Zone), s.Shop.Currency)
	write := template.CSV
	if request.GetXlsx() {
		write = template.Workbook
	}
	file, err := write()
	return &pb.GetImportTemplateResponse{File: file}, err
}

// ListImportRuns lists what the daily schedule did, newest first.
func (s *Server) ListImportRuns(ctx context.Context, request *pb.ListImportRunsRequest) (*pb.ListImportRunsResponse, error) {
	runs, next, err := s.Store.Read(ctx).ImportRuns(request.GetPage())
	return &pb.ListImportRunsResponse{Runs: runs, NextCursor: next}, err
}
