package erasure

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/retention"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections/index"
	reads "github.com/flowledger/flowledger/queries/erasure"
)

// SetRetention says how long a definition's ended instances are kept, or only counts those that would go now.
func (h Handler) SetRetention(ctx context.Context, id string, set api.SetRetention) (api.Retention, error) {
	if err := h.Caller.Require(api.RoleAdmin, "say how long instances are kept"); err != nil {
		return api.Retention{}, err
	}
	if err := reads.RequireDefinition(ctx, h.Store, h.Caller, id); err != nil {
		return api.Retention{}, err
	}
	after, err := retention.Check(set.After)
	if err != nil {
		return api.Retention{}, err
	}
	if set.DryRun {
		due, err := h.countDue(ctx, &retention.State{ID: id, After: after})
		return api.Retention{After: after, Due: &due}, err
	}
	rule := func(state *retention.State) ([]events.Fact, error) { return state.Set(after), nil }
	_, err = h.Store.Retentions.Record(ctx, h.Caller, id, rule)
	return api.Retention{After: after}, err
}

func (h Handler) countDue(ctx context.Context, kept *retention.State) (int, error) {
	if kept.After == "" {
		return 0, nil
	}
	views := h.Views.For(h.Caller)
	held, err := views.Keeping().HeldRoots(ctx)
	if err != nil {
		return 0, err
	}
	return views.Index(h.Caller.Caller).CountOver(ctx, kept.ID, kept.Cutoff(h.Store.Now()), held)
}

// Sweep is how far retention has come through one definition's instances.
type Sweep struct {
	// Last is the last that it has looked at.
	Last index.Over
	// Stayed counts those that were due and not on hold, and whose families were still at work.
	Stayed int
	// More means that further ones may be due now. Otherwise NextAt is when the next is, unless that is zero.
	More   bool
	NextAt time.Time
}

// Expire erases some of a definition's instances that are due, going on from an earlier sweep.
func (h Handler) Expire(ctx context.Context, id string, from index.Over) (sweep Sweep, err error) {
	const atOnce = 5000
	// It is read from the log each time, so that taking it back stops a long sweep.
	kept, err := h.Store.Retentions.State(ctx, h.Caller, id)
	if err != nil || kept.After == "" {
		return sweep, err
	}
	views := h.Views.For(h.Caller)
	held, err := views.Keeping().HeldRoots(ctx)
	if err != nil {
		return sweep, err
	}
	all := views.Index(h.Caller.Caller)
	if err := all.Source.Await(ctx); err != nil {
		return sweep, err
	}
	oldest, err := all.OverAfter(ctx, id, from, atOnce)
	if err != nil {
		return sweep, err
	}
	var due []string
	now := h.Store.Now()
	sweep.More = len(oldest) == atOnce
	for _, over := range oldest {
		if kept.DueAt(over.At).After(now) {
			sweep.More, sweep.NextAt = false, kept.DueAt(over.At)
			break
		}
		sweep.Last = over
		if !held[over.ID] {
			due = append(due, over.ID)
		}
	}
	gone, err := h.eraseAll(ctx, due, "retention: "+string(kept.After), time.Time{})
	sweep.Stayed = len(due) - len(gone)
	return sweep, err
}
