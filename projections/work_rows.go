package projections

import (
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// The work view holds instances, what they wait for, and work items. An
// instance's tail is the position of its first event, then its id.
const (
	byStatus     index = 's' // tenant, status
	byDefinition index = 'd' // tenant, definition
	byKey        index = 'k' // tenant, business key
	byStarter    index = 'b' // tenant, starter
	byParent     index = 'p' // tenant, parent
	byRoot       index = 'r' // tenant, root
	// These hold who may read an instance besides its starter: for good, and for as long as an item is theirs.
	userReads  index = 'u' // tenant, user
	groupReads index = 'g' // tenant, group
	userMay    index = 'U' // tenant, user: the instance's tail, NUL, the item's number
	groupMay   index = 'G' // tenant, group: the same

	timers   index = 't' // moment, tenant, "/", visit's id
	jobs     index = 'j' // tenant, type: moment, visit's id
	awaiting index = 'm' // tenant, message: instance's tail
)

// An item's tail is the position at which it was opened, then its id.
const (
	itemsByStatus     index = 'S' // tenant, status
	itemsByDefinition index = 'D' // tenant, definition
	itemsOverdue      index = 'O' // tenant
	userInbox         index = 'i' // tenant, user
	groupInbox        index = 'I' // tenant, group
	userCopies        index = 'c' // tenant, user
	groupCopies       index = 'C' // tenant, group
	userDone          index = 'f' // tenant, user; by the position at which it was finished
)

func instanceKey(tenant, id string) string { return key("i", tenant, id) }
func itemKey(tenant, id string) string     { return key("w", tenant, id) }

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

// wait is a visit's timer, job or awaited message.
type wait struct {
	Visit events.VisitID `json:"visit"`
	In    index          `json:"in"`
	Name  string         `json:"name,omitempty"`
	At    time.Time      `json:"at,omitzero"`
}

func (i *instanceRow) status() api.Status { return instance.StatusOf(i.Phase, i.Suspended, i.Faulted) }

func (i *instanceRow) entries(add func(string)) {
	tail := ordinal(i.Order) + i.ID
	add(byStatus.entry(tail, i.Tenant, string(i.status())))
	add(byDefinition.entry(tail, i.Tenant, i.DefinitionID))
	add(byStarter.entry(tail, i.Tenant, i.Starter))
	if i.BusinessKey != "" {
		add(byKey.entry(tail, i.Tenant, i.BusinessKey))
	}
	if i.ParentID != "" {
		add(byParent.entry(tail, i.Tenant, i.ParentID))
		add(byRoot.entry(tail, i.Tenant, i.RootID))
	}
	addPeople(add, userReads, groupReads, tail, i.Tenant, i.Readers)
	for _, w := range i.Waits {
		switch {
		case w.In == awaiting:
			add(awaiting.entry(tail, i.Tenant, w.Name))
		case i.Suspended:
		case w.In == jobs:
			add(jobs.entry(moment(w.At)+instance.PartID(i.ID, w.Visit), i.Tenant, w.Name))
		case w.In == timers:
			add(timers.entry(moment(w.At) + i.Tenant + "/" + instance.PartID(i.ID, w.Visit)))
		}
	}
}

func addPeople(add func(string), users, groups index, tail, tenant string, people events.People) {
	for _, user := range people.UserIDs {
		add(users.entry(tail, tenant, user))
	}
	for _, group := range people.GroupIDs {
		add(groups.entry(tail, tenant, group))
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

func (w *itemRow) entries(add func(string)) {
	id := instance.PartID(w.InstanceID, w.Number)
	tail := ordinal(w.Order) + id
	add(itemsByStatus.entry(tail, w.Tenant, string(w.Status)))
	add(itemsByDefinition.entry(tail, w.Tenant, w.DefinitionID))
	addPeople(add, userCopies, groupCopies, tail, w.Tenant, w.CC)
	if w.Overdue {
		add(itemsOverdue.entry(tail, w.Tenant))
	}
	switch w.Status {
	case api.ItemFinished:
		add(userDone.entry(ordinal(w.ClosedOrder)+id, w.Tenant, w.By))
	case api.ItemOpen:
		addPeople(add, userMay, groupMay, ordinal(w.InstanceOrder)+w.InstanceID+"\x00"+id[len(w.InstanceID):], w.Tenant,
			w.Holders())
		if !w.Hidden {
			addPeople(add, userInbox, groupInbox, tail, w.Tenant, w.Holders())
		}
	}
}
