package commands

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/maypok86/otter/v2"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// partBytes keeps one part within an append even if JSON has to escape every byte of it.
const partBytes = 160 << 10

func contentID(data []byte) events.ContentID {
	if len(data) == 0 {
		return ""
	}
	digest := sha256.Sum256(data)
	return events.ContentID(hex.EncodeToString(digest[:]))
}

// store keeps files under their hashes, in streams of their own, unless they are there already.
func (s *Session) store(ctx context.Context, files ...[]byte) error {
	for _, data := range files {
		if len(data) == 0 {
			continue
		}
		stream, parts := events.KindContent.Stream(s.tenant, string(contentID(data))), split(data)
		err := events.ErrConflict
		for errors.Is(err, events.ErrConflict) {
			err = s.storeParts(ctx, stream, parts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) storeParts(ctx context.Context, stream events.Stream, parts []*events.ContentStored) error {
	var tail events.Tail
	err := s.engine.replay(ctx, stream, 0, func(e *events.Event) bool {
		tail = events.Tail{Length: e.Revision + 1, Hash: e.Hash}
		return true
	})
	stamp := events.Stamp{At: s.engine.now(), Actor: s.caller.ID, Via: s.caller.Via, Causation: s.causation}
	for err == nil && tail.Length < len(parts) {
		var batch []events.Event
		batch, err = events.Chain(stream, tail, stamp, []events.Fact{parts[tail.Length]})
		if err == nil {
			_, err = s.engine.append(ctx, batch)
			tail = events.Tail{Length: tail.Length + 1, Hash: batch[0].Hash}
		}
	}
	return err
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

// content reads a stored file.
func (e *Engine) content(ctx context.Context, tenant string, id events.ContentID) (data []byte, err error) {
	err = e.replay(ctx, events.KindContent.Stream(tenant, string(id)), 0, func(e *events.Event) bool {
		if part, ok := e.Fact.(*events.ContentStored); ok {
			data = append(append(data, part.Text...), part.Bytes...)
		}
		return true
	})
	if err == nil && contentID(data) != id {
		return nil, api.Internal.Errorf("the stored file %s is missing or changed; run audit verify", id)
	}
	return data, err
}

// compiled is a stored model, ready to run.
type compiled struct {
	graph *graph.Graph
	// json is the model as stored.
	json   []byte
	weight int
	// problems gives those that need nothing but the model, without their lines in any file.
	problems func() []model.Problem
}

func compile(stored []byte) (*compiled, error) {
	var m model.Model
	if err := json.Unmarshal(stored, &m); err != nil {
		return nil, api.Internal.Errorf("a stored model cannot be read: %v", err)
	}
	g := graph.Compile(&m)
	return &compiled{
		graph: g, json: stored, weight: 8*len(stored) + 1024*len(g.Nodes),
		problems: sync.OnceValue(func() []model.Problem { return graph.Validate(g, model.Places{}) }),
	}, nil
}

func (e *Engine) compiled(ctx context.Context, tenant string, id events.ContentID) (*compiled, error) {
	stream := events.KindContent.Stream(tenant, string(id))
	if found, cached := e.models.GetIfPresent(stream); cached {
		return found, nil
	}
	// Those who share a load must not fail because its first caller has gone.
	return e.models.Get(ctx, stream,
		otter.LoaderFunc[events.Stream, *compiled](func(context.Context, events.Stream) (*compiled, error) {
			stored, err := e.content(e.life, tenant, id)
			if err != nil {
				return nil, err
			}
			return compile(stored)
		}))
}

func (e *Engine) graph(ctx context.Context, tenant string, id events.ContentID) (*graph.Graph, error) {
	found, err := e.compiled(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	return found.graph, nil
}

// notes are what only a version's file shows.
type notes struct {
	Problems []model.Problem `json:"problems,omitempty"`
	Places   model.Places    `json:"places,omitzero"`
}

func (s *Session) notes(ctx context.Context, id events.ContentID) (found notes, err error) {
	if id == "" {
		return found, nil
	}
	data, err := s.engine.content(ctx, s.tenant, id)
	if err == nil {
		err = json.Unmarshal(data, &found)
	}
	return found, err
}
