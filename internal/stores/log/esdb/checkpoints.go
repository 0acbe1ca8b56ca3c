package esdb

import (
	"context"
	"encoding/json"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"github.com/flowledger/flowledger/events"
)

// storedCheckpoints keeps each checkpoint as the last event of a stream. One goroutine saves.
type storedCheckpoints struct {
	log *Log
	// bounded holds the streams that this node has asked the server to keep short.
	bounded map[string]bool
}

type checkpoint struct {
	Position events.Position `json:"position,string"`
}

func (s *storedCheckpoints) Checkpoint(ctx context.Context, name string) (events.Position, error) {
	stored, err := s.log.newest(ctx, s.log.names.checkpoint(name))
	if stored == nil || err != nil {
		return 0, err
	}
	var saved checkpoint
	err = json.Unmarshal(stored.Data, &saved)
	return saved.Position, err
}

func (s *storedCheckpoints) SaveCheckpoint(ctx context.Context, name string, position events.Position) error {
	stream := s.log.names.checkpoint(name)
	if _, err := s.log.write(ctx, stream, esdb.Any{}, note("CheckpointSaved", checkpoint{position})); err != nil {
		return err
	}
	if !s.bounded[stream] {
		s.bounded[stream] = s.log.keepShort(ctx, stream)
	}
	return nil
}
