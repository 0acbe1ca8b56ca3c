package work

import (
	"time"

	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// An instance's suffix is the position of its first event, then its id.
const (
	byStatus     sorted.List = 's' // tenant, status
	byDefinition sorted.List = 'd' // tenant, definition
	byKey        sorted.List = 'k' // tenant, business key
	byStarter    sorted.List = 'b' // tenant, starter
	byParent     sorted.List = 'p' // tenant, parent
	byRoot       sorted.List = 'r' // tenant, root
	// These hold who may read an instance besides its starter: for good, and for as long as an item is theirs.
	userReads  sorted.List = 'u' // tenant, user
	groupReads sorted.List = 'g' // tenant, group
	userMay    sorted.List = 'U' // tenant, user: the instance's suffix, NUL, the item's number
	groupMay   sorted.List = 'G' // tenant, group: the same

	timers   sorted.List = 't' // tenant: time, visit's id
	jobs     sorted.List = 'j' // tenant, type: time, visit's id
	awaiting sorted.List = 'm' // tenant, message: instance's suffix
)

// An item's suffix is the position at which it was opened, then its id.
const (
	itemsByStatus     sorted.List = 'S' // tenant, status
	itemsByDefinition sorted.List = 'D' // tenant, definition
	itemsOverdue      sorted.List = 'O' // tenant
	userInbox         sorted.List = 'i' // tenant, user
	groupInbox        sorted.List = 'I' // tenant, group
	userCopies        sorted.List = 'c' // tenant, user
	groupCopies       sorted.List = 'C' // tenant, group
	userDone          sorted.List = 'f' // tenant, user; by the position at which it was finished
)

func instanceKey(tenant, id string) string { return projections.Key("i", tenant, id) }
func itemKey(tenant, id string) string     { return projections.Key("w", tenant, id) }

type instanceRow struct {
	Tenant       string          `json:"t"`
	ID           string          `json:"id"`
	Order        events.Position `json:"o"`
	Revision     int             `json:"r"`
	DefinitionID string          `json:"d"`
	events.Binding
	Name        string     `json:"name,omitempty"`
	BusinessKey string     `json:"key,omitempty"`
	Starter     string     `json:"by"`
	ParentID    string     `json:"parent,omitempty"`
	RootID      string     `json:"root,omitempty"`
	Phase       api.Status `json:"phase"`
	Suspended   bool       `json:"suspended,omitempty"`
	Faulted     bool       `json:"faulted,omitempty"`
	// StartedAt and EndedAt are in microseconds, which are quicker to write than text.
	StartedAt int64 `json:"from,omitempty"`
	EndedAt   int64 `json:"to,omitempty"`

	Readers events.People `json:"readers,omitzero"`
	Waits   []wait        `json:"waits,omitempty"`
	// Items is how many it has had, and Open which of them are open.
	Items events.ItemNumber   `json:"items,omitempty"`
	Open  []events.ItemNumber `json:"open,omitempty"`
}

func (i *instanceRow) status() api.Status { return instance.StatusOf(i.Phase, i.Suspended, i.Faulted) }

func (i *instanceRow) Entries(add func(string)) {
	suffix := sorted.Number(i.Order) + i.ID
	add(byStatus.Entry(suffix, i.Tenant, string(i.status())))
	add(byDefinition.Entry(suffix, i.Tenant, i.DefinitionID))
	add(byStarter.Entry(suffix, i.Tenant, i.Starter))
	if i.BusinessKey != "" {
		add(byKey.Entry(suffix, i.Tenant, i.BusinessKey))
	}
	if i.ParentID != "" {
		add(byParent.Entry(suffix, i.Tenant, i.ParentID))
		add(byRoot.Entry(suffix, i.Tenant, i.RootID))
	}
	addPeople(add, userReads, groupReads, suffix, i.Tenant, i.Readers)
	for _, w := range i.Waits {
		switch {
		case w.In == awaiting:
			add(awaiting.Entry(suffix, i.Tenant, w.Name))
		case i.Suspended:
		case w.In == jobs:
			add(jobs.Entry(sorted.Time(w.At)+instance.PartID(i.ID, w.Visit), i.Tenant, w.Name))
		case w.In == timers && !w.Parked:
			add(timers.Entry(sorted.Time(w.At)+instance.PartID(i.ID, w.Visit), i.Tenant))
		}
	}
}

func addPeople(add func(string), users, groups sorted.List, suffix, tenant string, people events.People) {
	for _, user := range people.UserIDs {
		add(users.Entry(suffix, tenant, user))
	}
	for _, group := range people.GroupIDs {
		add(groups.Entry(suffix, tenant, group))
	}
}

func (i *instanceRow) present() *api.Instance {
	shown := &api.Instance{
		ID: i.ID, DefinitionID: i.DefinitionID, VersionID: i.VersionID, Version: i.Version,
		Name: i.Name, BusinessKey: i.BusinessKey,
		Starter: i.Starter, ParentID: i.ParentID, RootID: i.RootID, Status: i.status(),
		Revision:  i.Revision,
		StartedAt: timeOf(i.StartedAt), EndedAt: timeOf(i.EndedAt),
	}
	if i.ParentID == "" {
		shown.RootID = i.ID
	}
	return shown
}

func timeOf(microseconds int64) *time.Time {
	if microseconds == 0 {
		return nil
	}
	return instance.Optional(time.UnixMicro(microseconds).UTC())
}

type itemRow struct {
	instance.Item
	Tenant       string `json:"t"`
	InstanceID   string `json:"i"`
	DefinitionID string `json:"d"`
	// These are the positions of its instance's first event, and of its own first and last.
	InstanceOrder events.Position `json:"io"`
	Order         events.Position `json:"o"`
	ClosedOrder   events.Position `json:"co,omitempty"`
	// Hidden is true while its instance is suspended.
	Hidden bool `json:"hidden,omitempty"`
}

func (w *itemRow) Entries(add func(string)) {
	id := instance.PartID(w.InstanceID, w.Number)
	suffix := sorted.Number(w.Order) + id
	add(itemsByStatus.Entry(suffix, w.Tenant, string(w.Status)))
	add(itemsByDefinition.Entry(suffix, w.Tenant, w.DefinitionID))
	addPeople(add, userCopies, groupCopies, suffix, w.Tenant, w.CC)
	if w.Overdue {
		add(itemsOverdue.Entry(suffix, w.Tenant))
	}
	switch w.Status {
	case api.ItemFinished:
		add(userDone.Entry(sorted.Number(w.ClosedOrder)+id, w.Tenant, w.By))
	case api.ItemOpen:
		addPeople(add, userMay, groupMay, sorted.Number(w.InstanceOrder)+w.InstanceID+"\x00"+id[len(w.InstanceID):], w.Tenant,
			w.Holders())
		if !w.Hidden {
			addPeople(add, userInbox, groupInbox, suffix, w.Tenant, w.Holders())
		}
	}
}
