package repository

import (
	"context"

	"github.com/flowledger/flowledger/events"
)

// Erase destroys the data that some erasures cover, in the log and in what this node keeps of it.
func (s *Store) Erase(ctx context.Context, erasures []events.Event) error {
	if err := s.Log.Erase(ctx, erasures); err != nil {
		return err
	}
	s.Feed.Forget()
	for i := range erasures {
		stream := erasures[i].Stream
		if _, kind, _ := stream.Parts(); s.forget[kind] != nil {
			s.forget[kind](stream)
		}
	}
	s.erasings.Add(1)
	return nil
}

// Erasings counts the calls of Erase, for those who keep what they have read.
func (s *Store) Erasings() uint64 { return s.erasings.Load() }
