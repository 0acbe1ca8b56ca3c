package erasure

import (
	"context"
	"errors"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Follow records the erasures that follow from one, however far, and deletes the bytes of files among them. It gives
// them all, each after those that follow from it. That is the order to carry them out in, since what follows from an
// erasure is read from the data that it covers. Repeating it is harmless.
func (h Handler) Follow(ctx context.Context, erasure events.Event) ([]events.Event, error) {
	f := follower{Handler: h, ctx: ctx, reason: erasure.Fact.(events.Erasure).Why()}
	err := f.follow(erasure)
	return f.found, err
}

type follower struct {
	Handler
	ctx    context.Context
	reason string
	found  []events.Event
}

func (f *follower) follow(erasure events.Event) (err error) {
	_, kind, id := erasure.Stream.Parts()
	switch fact := erasure.Fact.(type) {
	case *events.InstanceErased:
		err = f.followInstance(id)
	case *events.UserErased:
		err = f.followUser(id, fact.Requests, erasure.At)
	case *events.DataErased:
		if kind == events.KindFile {
			err = f.Store.Files.Delete(f.ctx, f.Caller.Tenant, id)
		}
	}
	// One damaged stream must not hold up all erasures after it, and neither must a node that keeps no files.
	if errors.Is(err, api.Internal) || errors.Is(err, blobs.ErrNoStore) {
		f.Store.Logger.Error("an erasure cannot be followed up in full", "stream", erasure.Stream, "error", err)
		err = nil
	}
	f.found = append(f.found, erasure)
	return err
}

// traces are the other streams that an instance's events lead to.
type traces struct{ children, files, messages []string }

func (t *traces) note(e *events.Event) error {
	if events.HasSaltedRequest(e.Request) && !e.IsErased() {
		t.messages = append(t.messages, e.Key) // If it was a message's key, it names the record of its addressees.
	}
	switch fact := e.Fact.(type) {
	case *events.ChildCalled:
		t.children = append(t.children, fact.ChildID)
	case *events.FieldFilesAdded:
		for _, file := range fact.Files {
			t.files = append(t.files, file.ID)
		}
	case *events.CommentAdded:
		for _, file := range fact.Files {
			t.files = append(t.files, file.ID)
		}
	}
	return nil
}

func (f *follower) followInstance(id string) error {
	var left traces
	if err := f.Store.Replay(f.ctx, events.KindInstance.Stream(f.Caller.Tenant, id), 0, left.note); err != nil {
		return err
	}
	parked, err := f.Views.For(f.Caller).Parked().Of(f.ctx, id)
	if err != nil {
		return err
	}
	for _, child := range left.children {
		if err := f.eraseInstance(child); err != nil {
			return err
		}
	}
	for _, file := range values.Union(nil, left.files) {
		if err := f.eraseFile(file); err != nil {
			return err
		}
	}
	if err := eraseData(f, f.Store.Addressees, left.messages...); err != nil {
		return err
	}
	if err := eraseData(f, f.Store.Parked, parked...); err != nil {
		return err
	}
	return eraseData(f, f.Store.Holds, id)
}

// eraseInstance also takes the id of a child that has not started, so that it never does.
func (f *follower) eraseInstance(id string) error {
	marked, err := f.markInstance(f.ctx, id, f.reason, 0)
	if err != nil {
		return err
	}
	return f.follow(
		erasureAt(events.KindInstance.Stream(f.Caller.Tenant, id), marked.Revision(), &events.InstanceErased{}),
	)
}

// eraseFile leaves one that another instance has taken too.
func (f *follower) eraseFile(id string) error {
	file, err := f.Store.Uploads.State(f.ctx, f.Caller, id)
	if err != nil {
		return err
	}
	for _, taker := range file.Instances {
		state, err := f.Store.Instances.State(f.ctx, f.Caller, taker)
		if err != nil || state.Phase != "" && !state.Erased {
			return err
		}
	}
	return eraseData(f, f.Store.Uploads, id)
}

// followUser goes by the time of the erasure, so that following it up again takes nothing that came later.
func (f *follower) followUser(id string, requests bool, at time.Time) error {
	if requests {
		started, err := f.startedBy(f.ctx, id)
		if err != nil {
			return err
		}
		gone, err := f.eraseAll(f.ctx, started, f.reason, at)
		if err != nil {
			return err
		}
		for _, root := range gone {
			if err := f.eraseInstance(root); err != nil {
				return err
			}
		}
	}
	consulting, err := f.Views.For(f.Caller).Index(f.Caller.Caller).Consulting(f.ctx, id)
	if err != nil {
		return err
	}
	for _, other := range consulting {
		if err := f.eraseReadings(other, id, at); err != nil {
			return err
		}
	}
	return nil
}

// eraseReadings takes out of an instance what its rules had read of a person by a time, unless it is on hold.
func (f *follower) eraseReadings(id, user string, until time.Time) error {
	held, err := f.Store.Holds.State(f.ctx, f.Caller, id)
	if err != nil || held.StoodSince(until) {
		return err
	}
	return eraseDataIf(f, f.Store.Instances, id, func(e *events.Event) bool {
		read, is := e.Fact.(*events.OrganisationConsulted)
		return is && read.People[user] != nil && !e.At.After(until)
	})
}

func eraseData[S repository.Aggregate[S]](f *follower, of *repository.Repository[S], ids ...string) error {
	for _, id := range ids {
		if err := eraseDataIf(f, of, id, func(*events.Event) bool { return true }); err != nil {
			return err
		}
	}
	return nil
}

// eraseDataIf has a DataErased cover a stream, if that holds data which it would cover and which is to go.
func eraseDataIf[S repository.Aggregate[S]](
	f *follower, of *repository.Repository[S], id string, goes func(*events.Event) bool,
) error {
	erasure := &events.DataErased{Ground: events.Ground{Reason: f.reason}}
	stream, holdsData, coveredAt := of.Kind().Stream(f.Caller.Tenant, id), false, -1
	err := f.Store.Replay(f.ctx, stream, 0, func(e *events.Event) error {
		switch {
		case events.IsErasure(e.Type):
			coveredAt = e.Revision
		case events.Covers(of.Kind(), erasure.EventType(), e.Type) && !e.IsErased() && goes(e):
			holdsData, coveredAt = true, -1
		}
		return nil
	})
	if err != nil || !holdsData {
		return err
	}
	if coveredAt < 0 {
		marked, err := of.Record(f.ctx, f.Caller, id, func(state S) ([]events.Fact, error) {
			if over, is := any(state).(*instance.State); is && over.Erased {
				return nil, nil // Nothing follows its erasure, which covers all.
			}
			return []events.Fact{erasure}, nil
		})
		if err != nil {
			return err
		}
		coveredAt = marked.Revision()
	}
	return f.follow(erasureAt(stream, coveredAt, erasure))
}

// erasureAt has all that carrying out a stored erasure takes.
func erasureAt(stream events.Stream, revision int, erasure events.Erasure) events.Event {
	return events.Event{Stream: stream, Revision: revision, Type: erasure.EventType(), Fact: erasure}
}
