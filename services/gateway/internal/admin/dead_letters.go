package admin

import (
	"context"
	"fmt"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func (s *server) listDeadLetters(ctx context.Context, c *call) error {
	list, err := s.Seckill.ListDeadLetters(ctx, &pb.ListDeadLettersRequest{})
	if err != nil {
		return err
	}
	return reply(c, api.NewList(list.Letters, "", api.NewDeadLetter))
}

func (s *server) replayDeadLetters(ctx context.Context, c *call) error {
	body, err := readBody[api.ReplayRequest](c)
	if err != nil {
		return err
	}
	done, err := s.Seckill.ReplayDeadLetters(ctx, &pb.ReplayDeadLettersRequest{DiscardUndecodable: body.DiscardUndecodable})
	if err != nil {
		return err
	}
	if done.Replayed+done.Discarded > 0 {
		s.record(ctx, "dead_letters.replay", "", fmt.Sprintf("replayed: %d, discarded: %d", done.Replayed, done.Discarded))
	}
	return reply(c, api.Replay{Replayed: done.Replayed, Discarded: done.Discarded})
}
