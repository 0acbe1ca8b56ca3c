package organisation

import (
	"cmp"
	"context"
	"encoding/base64"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// View reads one tenant's lists.
type View struct{ projections.Source }

// Delegations lists those that have not run out: from or to one person, or with none everyone's.
func (v View) Delegations(
	ctx context.Context, person string, query api.DelegationQuery, now time.Time,
) (api.Page[api.Delegation], error) {
	prefix := allDelegations.Prefix(v.Tenant)
	if person != "" {
		prefix = delegationsOf.Prefix(v.Tenant, person)
	}
	keyOf := func(suffix string) string { return delegationKey(v.Tenant, suffix[sorted.Width:]) }
	show := projections.Documents(keyOf, func(row *delegationRow) (*api.Delegation, error) {
		if !projections.Fits(query.User, row.User) || !projections.Fits(query.To, row.To) {
			return nil, nil
		}
		return &row.Delegation, nil
	})
	// The list is in the order of their ends, so the first page begins after all that have run out.
	query.Cursor = cmp.Or(query.Cursor, base64.RawURLEncoding.EncodeToString([]byte(sorted.Time(now)+sorted.AfterAll)))
	return projections.List(ctx, v.Source, projections.Under(prefix), query.Paging, show)
}

// Calendars lists the calendars.
func (v View) Calendars(ctx context.Context, part api.Paging) (api.Page[api.Calendar], error) {
	keyOf := func(id string) string { return calendarKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *calendarRow) (*api.Calendar, error) { return &row.Calendar, nil })
	return projections.List(ctx, v.Source, projections.Under(allCalendars.Prefix(v.Tenant)), part, show)
}

// Tables lists the decision tables, without their rows.
func (v View) Tables(ctx context.Context, part api.Paging) (api.Page[api.DecisionTable], error) {
	keyOf := func(id string) string { return tableKey(v.Tenant, id) }
	show := projections.Documents(keyOf,
		func(row *tableRow) (*api.DecisionTable, error) { return &row.DecisionTable, nil })
	return projections.List(ctx, v.Source, projections.Under(allTables.Prefix(v.Tenant)), part, show)
}
