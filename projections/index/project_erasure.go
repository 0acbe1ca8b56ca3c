package index

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

// writeErasable keeps the rows by which an instance is found when it, or someone whom it has read of, is to be erased.
func (c *changed) writeErasable() {
	now, before := c.state, c.before
	if now.Erased {
		c.rows.clear(c.ord, erasable, consulted)
		return
	}
	for _, user := range values.Union(nil, c.consulted) {
		c.rows.put(consulted, c.ord, c.tenant.user(user), now.ID)
	}
	if now.Parent != nil || now.OverAt().Equal(before.OverAt()) && now.Deleted == before.Deleted {
		return
	}
	var deletedOf any
	if now.Deleted {
		deletedOf = c.tenant.user(now.Starter)
	}
	c.rows.put(erasable, c.ord, c.tenant.name(now.DefinitionID), now.OverAt().UnixMicro(), now.ID, deletedOf)
}

// noteErasure sees each event of an instance.
func (c *changed) noteErasure(fact events.Fact) {
	switch f := fact.(type) {
	case *events.OrganisationConsulted:
		for user, found := range f.People {
			if found != nil {
				c.consulted = append(c.consulted, user)
			}
		}
	case *events.InstanceErased:
		c.erasedUnseen = c.before.Erased
	}
}

// sweepErased is for instances whose events were erased before the index came to their erasure, as in a rebuild. It may
// hold rows from an earlier reading, which their state can no longer name. Mostly there are none.
func (b *batch) sweepErased() error {
	var ords []int64
	for _, c := range b.inOrder {
		if c.erasedUnseen {
			ords = append(ords, c.ord)
		}
	}
	for some := range slices.Chunk(ords, 5000) {
		if err := b.step.AwaitEarlier(); err != nil {
			return err
		}
		if err := b.read(func(query Query) error { return b.sweep(session{query: query}, some) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) sweep(s session, ords []int64) error {
	listed, err := column[int64](s, build("SELECT ord FROM {instances} WHERE ord IN (?)", ords))
	if err != nil || len(listed) == 0 {
		return err
	}
	for _, ord := range listed {
		b.changes.clearInstance(ord)
	}
	var who string
	var ord, item, kind int64
	statement := build("SELECT who, instance, item, kind FROM {links} WHERE instance IN (?)", listed)
	return s.query(statement, []any{&who, &ord, &item, &kind}, func() error {
		b.changes.delete(links, who, ord, item, kind)
		return nil
	})
}

// standInFor gives an event's fact. For a person's erased move it gives the move, so that their requests count for the
// same departments after a rebuild.
func (b *batch) standInFor(e *events.Event) (events.Fact, error) {
	if e.Type != (&events.ProfileSaved{}).EventType() || !e.IsErased() {
		return e.Fact, nil
	}
	found, err := events.ErasureOf(b.ctx, b.Log.Log, e)
	if erasure, is := found.(*events.UserErased); is {
		if department, moved := erasure.Moves[e.Revision]; moved {
			return &events.ProfileSaved{Department: department}, nil
		}
	}
	return e.Fact, err
}
