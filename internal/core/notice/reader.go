package notice

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

const (
	// generationBytes bounds each of a reader's two generations of instances.
	generationBytes = 1 << 20
	pageEvents      = 1024
)

// Reader gives the notices of appends. It keeps the instances that it has met lately, so that one which is followed
// from append to append is read once. It is for one goroutine.
type Reader struct {
	Log events.Log

	young, old map[events.Stream]*followed
	weight     int
}

// followed is an instance after so many of its events, which had so many bytes.
type followed struct {
	state         *instance.State
	length, bytes int
}

func (f *followed) weight() int { return f.state.Weight() + min(f.bytes, values.MaxBytes) }

// Of gives the notices of one whole append, in order.
func (r *Reader) Of(ctx context.Context, appended []events.Event) ([]*Notice, error) {
	appended = events.DecodeAll(appended)
	if !slices.ContainsFunc(appended, func(e events.Event) bool { return TypesOf(e.Fact) != nil }) {
		return nil, nil
	}
	stream := appended[0].Stream
	if _, kind, _ := stream.Parts(); kind != events.KindInstance {
		return ofDefinition(appended), nil
	}
	f, err := r.take(ctx, stream, appended[0].Revision)
	if err != nil {
		return nil, err
	}
	notices := ofInstance(f.state, appended)
	f.length, f.bytes = f.length+len(appended), f.bytes+events.Size(appended)
	r.keep(stream, f)
	return notices, nil
}

// At gives the notices of the append that begins at a revision.
func (r *Reader) At(ctx context.Context, stream events.Stream, revision int) ([]*Notice, error) {
	var appended []events.Event
	for limit := 32; ; limit = pageEvents {
		page, err := r.read(ctx, stream, revision+len(appended), limit)
		if err != nil {
			return nil, err
		}
		last := slices.IndexFunc(page, func(e events.Event) bool { return e.Last })
		if last >= 0 {
			return r.Of(ctx, append(appended, page[:last+1]...))
		}
		appended = append(appended, page...)
	}
}

// take gives an instance as it was before a revision. It is the caller's until they keep it.
func (r *Reader) take(ctx context.Context, stream events.Stream, revision int) (*followed, error) {
	f := cmp.Or(r.young[stream], r.old[stream])
	if r.young[stream] != nil {
		r.weight -= f.weight()
	}
	delete(r.young, stream)
	delete(r.old, stream)
	if f == nil || f.length > revision {
		_, _, id := stream.Parts()
		f = &followed{state: instance.New(id)}
	}
	for f.length < revision {
		page, err := r.read(ctx, stream, f.length, min(revision-f.length, pageEvents))
		if err != nil {
			return nil, err
		}
		for _, e := range events.DecodeAll(page) {
			_ = f.state.Apply(e.Fact, e.At, e.Actor) // What cannot be read is passed over, as the projectors do.
		}
		f.length, f.bytes = f.length+len(page), f.bytes+events.Size(page)
	}
	return f, nil
}

func (r *Reader) read(ctx context.Context, stream events.Stream, from, limit int) ([]events.Event, error) {
	page, err := r.Log.ReadStream(ctx, stream, from, limit)
	if err == nil && len(page) == 0 {
		return nil, fmt.Errorf("stream %q has no event %d", stream, from)
	}
	return page, err
}

func (r *Reader) keep(stream events.Stream, f *followed) {
	if f.state.Ended() {
		return
	}
	if r.young == nil || r.weight > generationBytes {
		r.old, r.young, r.weight = r.young, map[events.Stream]*followed{}, 0
	}
	r.young[stream] = f
	r.weight += f.weight()
}
