package orders

import (
	"context"

	"github.com/rs/xid"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

func checkUserID(id string) error {
	if id == "" || len(id) > pb.MaxUserIDBytes {
		return problem.Invalid("user_id must have 1 to %d bytes", pb.MaxUserIDBytes)
	}
	return nil
}

// ListAddresses implements pb.OrderServiceServer.
func (s *Server) ListAddresses(ctx context.Context, request *pb.ListAddressesRequest) (*pb.ListAddressesResponse, error) {
	books, err := record.Books(s.store.Read(ctx), []string{request.UserId})
	return &pb.ListAddressesResponse{Addresses: books[request.UserId]}, err
}

// SaveAddress implements pb.OrderServiceServer.
func (s *Server) SaveAddress(ctx context.Context, request *pb.SaveAddressRequest) (*pb.SaveAddressResponse, error) {
	if err := checkUserID(request.UserId); err != nil {
		return nil, err
	}
	response := &pb.SaveAddressResponse{}
	err := s.store.EditBook(ctx, request.UserId, func(book *life.Book) (refusal *problem.Error) {
		response.Address, refusal = book.Save(request.Address, "a"+xid.New().String())
		return refusal
	})
	return response, err
}

// DeleteAddress implements pb.OrderServiceServer.
func (s *Server) DeleteAddress(ctx context.Context, request *pb.DeleteAddressRequest) (*pb.DeleteAddressResponse, error) {
	err := s.store.EditBook(ctx, request.UserId, func(book *life.Book) *problem.Error { return book.Delete(request.Id) })
	return &pb.DeleteAddressResponse{}, err
}

// CheckAddresses implements pb.OrderServiceServer.
func (s *Server) CheckAddresses(ctx context.Context, request *pb.CheckAddressesRequest) (*pb.CheckAddressesResponse, error) {
	if err := checkBatch(len(request.UserIds)); err != nil {
		return nil, err
	}
	books, err := record.Books(s.store.Read(ctx), request.UserIds)
	hasDefault := make([]bool, len(request.UserIds))
	for i, userID := range request.UserIds {
		hasDefault[i] = books[userID].Default() != nil
	}
	return &pb.CheckAddressesResponse{HasDefault: hasDefault}, err
}

// EraseShopper implements pb.OrderServiceServer.
func (s *Server) EraseShopper(ctx context.Context, request *pb.EraseShopperRequest) (*pb.EraseShopperResponse, error) {
	if err := checkUserID(request.UserId); err != nil {
		return nil, err
	}
	erased, err := s.store.Erase(ctx, request.UserId)
	if err != nil {
		return nil, err
	}
	return erased, s.line.Erase(ctx, request.UserId)
}
