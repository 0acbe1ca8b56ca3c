package repository

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// partBytes keeps one part within an append even if JSON has to escape every byte of it.
const partBytes = 160 << 10

// File is something to store by its content.
type File struct {
	Data []byte
	// Format is the one that the log needs for it, if that is not the first.
	Format int
}

// ID is the SHA-256 of the data, or empty if there is none.
func (f File) ID() events.ContentID {
	if len(f.Data) == 0 {
		return ""
	}
	digest := sha256.Sum256(f.Data)
	return events.ContentID(hex.EncodeToString(digest[:]))
}

// SaveFiles keeps files under their ids, in streams of their own, unless they are there already.
func (s *Store) SaveFiles(ctx context.Context, caller *access.Caller, files ...File) error {
	for _, file := range files {
		if len(file.Data) == 0 {
			continue
		}
		if err := s.Guard.Require(ctx, file.Format); err != nil {
			return LogFailure(ctx, err)
		}
		stream, parts := events.KindContent.Stream(caller.Tenant, string(file.ID())), split(file.Data)
		err := events.ErrConflict
		for errors.Is(err, events.ErrConflict) {
			err = s.saveParts(ctx, caller, stream, parts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// saveParts appends the parts that a stream lacks.
func (s *Store) saveParts(
	ctx context.Context, caller *access.Caller, stream events.Stream, parts []*events.ContentStored,
) error {
	var tail events.Tail
	err := s.Replay(ctx, stream, 0, func(e *events.Event) error {
		tail = events.Tail{Length: e.Revision + 1, Hash: e.Hash}
		return nil
	})
	if err != nil {
		return err
	}
	for stamp := stampOf(caller, s.Now()); tail.Length < len(parts); {
		batch, err := events.Chain(stream, tail, stamp, []events.Fact{parts[tail.Length]})
		if err != nil {
			return err
		}
		if _, err := s.append(ctx, batch); err != nil {
			return err
		}
		tail = events.Tail{Length: tail.Length + 1, Hash: batch[0].Hash}
	}
	return nil
}

// split cuts a file between characters. Where it cuts is part of the stored format: a stream left unfinished is
// continued.
func split(data []byte) (parts []*events.ContentStored) {
	isText := utf8.Valid(data)
	for len(data) > 0 {
		end := min(len(data), partBytes)
		for isText && end < len(data) && !utf8.RuneStart(data[end]) {
			end--
		}
		if isText {
			parts = append(parts, &events.ContentStored{Text: string(data[:end])})
		} else {
			parts = append(parts, &events.ContentStored{Bytes: slices.Clone(data[:end])})
		}
		data = data[end:]
	}
	for _, part := range parts {
		part.Parts = len(parts)
	}
	return parts
}

// ReadFile reads a stored file.
func (s *Store) ReadFile(ctx context.Context, tenant string, id events.ContentID) ([]byte, error) {
	var file File
	err := s.Replay(ctx, events.KindContent.Stream(tenant, string(id)), 0, func(e *events.Event) error {
		if part, ok := e.Fact.(*events.ContentStored); ok {
			file.Data = append(append(file.Data, part.Text...), part.Bytes...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if file.ID() != id {
		return nil, api.Internal.Errorf("the stored file %s is missing or changed; run audit verify", id)
	}
	return file.Data, nil
}
