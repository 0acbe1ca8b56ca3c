package index

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// View reads one tenant's part of the index for one caller. Whatever it lists, counts or sums is what
// [instance.Caller.MayRead] and [instance.Sight] would give them; a property test holds the two together.
type View struct {
	Source projections.Source
	Store  Store
	Caller instance.Caller
}

// session is a view as of one moment.
type session struct {
	View
	tenant scope
	query  Query
}

func read[T any](ctx context.Context, v View, ask func(session) (T, error)) (T, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) (answer T, err error) {
		err = v.Store.Read(ctx, r.Space(), func(checkpoint string, query Query) error {
			if !r.IsCurrent(checkpoint) {
				return projections.ErrRewound
			}
			answer, err = ask(session{v, scope(v.Source.Tenant), query})
			return err
		})
		if _, refused := errors.AsType[*api.Error](err); refused || err == nil || errors.Is(err, projections.ErrRewound) {
			return answer, err
		}
		if ctx.Err() != nil {
			return answer, ctx.Err()
		}
		return answer, api.Unavailable.Errorf("the index cannot be read: %v", err)
	})
}

// column gives the values of a statement's one column.
func column[T any](s session, statement SQL) (all []T, err error) {
	var value T
	err = s.query(statement, []any{&value}, func() error {
		all = append(all, value)
		return nil
	})
	return all, err
}

func (s session) count(statement SQL) (count int, err error) {
	err = s.query(statement, []any{&count}, nil)
	return count, err
}

func (s session) me() string { return s.tenant.user(s.Caller.ID) }

// mine are the caller and their groups.
func (s session) mine() []string {
	return s.tenant.people(events.People{UserIDs: []string{s.Caller.ID}, GroupIDs: s.Caller.Groups})
}

// reaches is the condition that a row of links or audiences, named x, is the caller's own, or theirs as a delegate.
func (s session) reaches(own SQL) SQL {
	whos, ways := s.mine(), []SQL{build("x.who IN (?) AND ?", s.mine(), own)}
	if len(s.Caller.Delegations) == 0 {
		return ways[0]
	}
	var ofEverything []string
	for _, d := range s.Caller.Delegations {
		absent := s.tenant.user(d.User)
		whos = append(whos, absent)
		if len(d.DefinitionIDs) == 0 {
			ofEverything = append(ofEverything, absent)
		} else {
			ways = append(ways, build("x.who = ? AND x.covers IN (?)", absent, d.DefinitionIDs))
		}
	}
	if len(ofEverything) > 0 {
		ways = append(ways, build("x.covers <> '' AND x.who IN (?)", ofEverything))
	}
	return build("x.who IN (?) AND ?", whos, anyOf(ways...))
}

var always = build("1 = 1")

// isNotBarred is the condition that someone may act on the item of the row named x.
func isNotBarred(who any) SQL {
	return build(
		"NOT EXISTS (SELECT 1 FROM {barred} b WHERE b.instance = x.instance AND b.item = x.item AND b.who = ?)", who)
}

// inAudience is the condition on a row of audiences named x.
func (s session) inAudience() SQL {
	own := s.reaches(build("x.item = 0 AND instr(x.excluded, ?) = 0", []byte(listed(s.Caller.ID))))
	return build("? AND (x.item = 0 OR ?)", own, isNotBarred(s.me()))
}

// sees is the condition that the caller sees a row of field_values or secrets.
func (s session) sees(row literal) SQL {
	if s.Caller.ReadsAll() {
		return always
	}
	return build("("+row+".audience = '' OR EXISTS (SELECT 1 FROM {audiences} x WHERE x.instance = "+row+
		".instance AND x.audience = "+row+".audience AND ?))", s.inAudience())
}
