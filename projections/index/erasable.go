package index

import (
	"context"
	"time"
)

// These queries are for the engine's own erasing, and do not ask who the caller is.

// Over is a top-level instance that has ended or been deleted.
type Over struct {
	ID string
	At time.Time
	// ord tells apart those of one time.
	ord int64
}

// OverAfter gives some of a definition's, oldest first, that follow one of them. The zero Over precedes all.
func (v View) OverAfter(ctx context.Context, definitionID string, after Over, most int) ([]Over, error) {
	return read(ctx, v, func(s session) (found []Over, err error) {
		var row Over
		var at int64
		statement := build(`SELECT id, over_at, instance FROM {erasable} WHERE definition = ? AND (over_at, instance) > (?, ?)
			ORDER BY over_at, instance ?`, s.tenant.name(definitionID), after.At.UnixMicro(), after.ord, limit(most))
		err = s.query(statement, []any{&row.ID, &at, &row.ord}, func() error {
			row.At = time.UnixMicro(at).UTC()
			found = append(found, row)
			return nil
		})
		return found, err
	})
}

// CountOver counts those of a definition up to a time, but for some.
func (v View) CountOver(ctx context.Context, definitionID string, until time.Time, but map[string]bool) (int, error) {
	return read(ctx, v, func(s session) (count int, err error) {
		var id string
		statement := build("SELECT id FROM {erasable} WHERE definition = ? AND over_at <= ?", s.tenant.name(definitionID),
			until.UnixMicro())
		err = s.query(statement, []any{&id}, func() error {
			count += int(flag(!but[id]))
			return nil
		})
		return count, err
	})
}

// StartedBy gives all the top-level instances that someone started, deleted ones too.
func (v View) StartedBy(ctx context.Context, user string) ([]string, error) {
	return read(ctx, v, func(s session) ([]string, error) {
		return column[string](s, build(`SELECT id FROM {instances} WHERE starter = ? AND parent IS NULL
			UNION ALL SELECT id FROM {erasable} WHERE deleted_of = ?`, s.tenant.user(user), s.tenant.user(user)))
	})
}

// Consulting gives the instances that have recorded someone's name or attributes.
func (v View) Consulting(ctx context.Context, user string) ([]string, error) {
	return read(ctx, v, func(s session) ([]string, error) {
		return column[string](s, build("SELECT id FROM {consulted} WHERE who = ?", s.tenant.user(user)))
	})
}
