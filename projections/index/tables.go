package index

import (
	"strings"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// Projection names the index. Its version is raised when Tables, or what goes into them, change.
var Projection = projections.Projection{Name: "index", Version: 2}

// Tables are all of the index's. An instance or an item is known by its "ord", the position of its first event. A
// person or a group is a "who", which includes the tenant. Times are in microseconds.
var Tables = []*Table{
	instances, cards, items, links, barred, fieldValues, secrets, audiences, undoing, erasable, consulted, days,
	versions, fields, grants, placements, members, leavers, departments,
}

// instances is narrow, since a search reads all of it. Its words are folded, and only those that every reader sees.
var instances = &Table{
	Name: "instances", KeyColumns: 1, Owner: "ord", Spread: "1000000",
	Columns: []Column{
		{"ord", Integer, First}, {"tenant", Text, First}, {"id", Text, First}, {"definition", Text, First},
		{"starter", Text, First}, {"department", Text, First}, {"parent", Text, First}, {"root", Text, First},
		{"version", Text, Latest}, {"status", Text, Latest}, {"business_key", Bytes, Latest},
		{"started", Integer, Latest}, {"has_secrets", Integer, Latest}, {"words", Bytes, Latest},
	},
	Indexes: []Lookup{
		{Columns: "tenant, id", Spread: "1000000 1000000 1"},
		{Columns: "definition, ord, tenant, started", Spread: "1000000 100000 1 1 1"}, // It covers a report.
		{Columns: "starter, ord", Spread: "1000000 200 1"},
		{Columns: "tenant, started, ord", Spread: "1000000 1000000 1 1"},
		{Columns: "tenant, status, ord", Where: "status <> 'completed'", Spread: "200000 200000 50000 1"},
		{Columns: "department, ord", Where: "department IS NOT NULL", Spread: "1000000 2000 1"},
		{Columns: "business_key, ord", Where: "business_key IS NOT NULL", Spread: "1000000 2 1"},
		{Columns: "parent, ord", Where: "parent IS NOT NULL", Spread: "100000 2 1"},
		{Columns: "root, ord", Where: "root IS NOT NULL", Spread: "100000 2 1"},
	},
}

// cards holds what a list shows of an instance, and the values that an export adds.
var cards = &Table{
	Name: "cards", KeyColumns: 1, Owner: "instance", Spread: "1000000",
	Columns: []Column{{"instance", Integer, First}, {"card", Bytes, Latest}, {"fields", Bytes, Latest}},
}

// undoing holds the few instances that have work left to undo.
var undoing = &Table{
	Name: "undoing", KeyColumns: 1, Owner: "instance", Spread: "100",
	Columns: []Column{{"instance", Integer, First}, {"revision", Integer, Latest}},
}

// erasable holds the top-level instances that are over, deleted ones too. Only those have "deleted_of", their starter.
var erasable = &Table{
	Name: "erasable", KeyColumns: 1, Owner: "instance", Spread: "1000000",
	Columns: []Column{
		{"instance", Integer, First}, {"definition", Text, First}, {"over_at", Integer, First}, {"id", Text, First},
		{"deleted_of", Text, Latest},
	},
	Indexes: []Lookup{
		{Columns: "definition, over_at, instance", Spread: "1000000 100000 1 1"},
		{Columns: "deleted_of", Where: "deleted_of IS NOT NULL", Spread: "10000 5"},
	},
}

// consulted holds the people whose names or attributes an instance has recorded. It outlasts a delete.
var consulted = &Table{
	Name: "consulted", KeyColumns: 2, Owner: "instance", Spread: "100000 1 1",
	Columns: []Column{{"instance", Integer, First}, {"who", Text, First}, {"id", Text, First}},
	Indexes: []Lookup{{Columns: "who", Spread: "100000 50"}},
}

// items has "took" only for those that a person finished.
var items = &Table{
	Name: "items", KeyColumns: 1, Owner: "instance", Spread: "2000000",
	Columns: []Column{
		{"ord", Integer, First}, {"tenant", Text, First}, {"instance", Integer, First}, {"created", Integer, First},
		{"node", Text, Latest}, {"status", Text, Latest}, {"overdue", Integer, Latest}, {"due", Integer, Latest},
		{"took", Integer, Latest}, {"item", Bytes, Latest},
	},
	Indexes: []Lookup{
		{Columns: "instance, node, status, overdue, took", Spread: "2000000 2 1 1 1 1"},
		{Columns: "tenant, created, ord", Spread: "2000000 2000000 1 1"},
		{Columns: "tenant, status, ord", Where: "status <> 'finished'", Spread: "200000 200000 100000 1"},
		{Columns: "tenant, due, ord", Where: "due IS NOT NULL", Spread: "500000 500000 1 1"},
		{Columns: "tenant, ord", Where: "overdue = 1", Spread: "10000 10000 1"},
	},
}

// links holds what people have to do with an instance. Each link lets them read it. A link to an item is also a row
// of an inbox, at a place. "covers" is the definition, if a delegate may act in the holder's stead.
var links = &Table{
	Name: "links", KeyColumns: 4, Spread: "3000000 600 1 1 1",
	Columns: []Column{
		{"who", Text, First}, {"instance", Integer, First}, {"item", Integer, First}, {"kind", Integer, First},
		{"place", Integer, Latest}, {"covers", Text, Latest},
	},
	Indexes: []Lookup{
		{Columns: "who, kind, place, covers", Where: "kind > 0", Spread: "2000000 400 200 1 1"},
		{Columns: "item", Where: "kind = 1", Spread: "100000 2"},
	},
}

// The kinds of link. Statements write them out, so that the stores can use the index.
const (
	reads  int64 = 0
	holds  int64 = 1
	copied int64 = 2
	// finished is also for an item that was forwarded, and cutOff for one that was open when its instance was cancelled.
	finished int64 = 3
	cutOff   int64 = 4
)

// barred holds who may not act on an open item, whatever their links.
var barred = &Table{
	Name: "barred", KeyColumns: 3, Owner: "instance", Spread: "100000 1 1 1",
	Columns: []Column{{"instance", Integer, First}, {"item", Integer, First}, {"who", Text, First}},
}

// fieldValues has a row for each value of a declared field, as a key that sorts like it. The audience is empty if
// every reader sees it. Of several values, the one that "leads" is sorted by.
var fieldValues = &Table{
	Name: "field_values", KeyColumns: 3, Owner: "instance", Spread: "3000000 3 1 1",
	Columns: []Column{
		{"instance", Integer, First}, {"field", Text, First}, {"sort_key", Bytes, First},
		{"leads", Integer, Latest}, {"audience", Text, Latest},
	},
	Indexes: []Lookup{{Columns: "field, sort_key, instance", Spread: "3000000 500000 100 1"}},
}

// secrets holds the folded words of inputs that only an audience sees.
var secrets = &Table{
	Name: "secrets", KeyColumns: 2, Owner: "instance", Spread: "100000 1 1",
	Columns: []Column{{"instance", Integer, First}, {"audience", Text, First}, {"words", Bytes, Latest}},
}

// audiences holds who is in each. A row with an item counts only for the delegates of its holder.
var audiences = &Table{
	Name: "audiences", KeyColumns: 5, Owner: "instance", Spread: "300000 3 3 1 1 1",
	Columns: []Column{
		{"instance", Integer, First}, {"audience", Text, First}, {"who", Text, First}, {"item", Integer, First},
		{"excluded", Bytes, First}, {"covers", Text, Latest},
	},
}

// days bounds the ords of the instances that started on each day, so that a range of times is a range of rows.
var days = &Table{
	Name: "days", KeyColumns: 2, Spread: "1000 1000 1",
	Columns: []Column{
		{"tenant", Text, First}, {"day", Integer, First}, {"first_ord", Integer, Least}, {"last_ord", Integer, Greatest},
	},
}

// versions holds those that have been published, and not deleted.
var versions = &Table{
	Name: "versions", KeyColumns: 2, Owner: "definition", Spread: "1000 10 1",
	Columns: []Column{{"definition", Text, First}, {"version", Integer, First}},
}

// fields holds their declarations.
var fields = &Table{
	Name: "fields", KeyColumns: 3, Owner: "definition", Spread: "10000 100 10 1",
	Columns: []Column{
		{"definition", Text, First}, {"version", Integer, First}, {"place", Integer, First}, {"field", Text, Latest},
		{"type", Text, Latest}, {"multiple", Integer, Latest}, {"name", Bytes, Latest}, {"label", Bytes, Latest},
	},
	Indexes: []Lookup{{Columns: "field", Spread: "10000 20"}},
}

// grants holds the editors and the viewers of each definition.
var grants = &Table{
	Name: "grants", KeyColumns: 3, Owner: "definition", Spread: "1000 5 1 1",
	Columns: []Column{{"definition", Text, First}, {"who", Text, First}, {"edits", Integer, First}},
	Indexes: []Lookup{{Columns: "who", Spread: "1000 2"}},
}

// placements holds each person's own department, as the who of its group.
var placements = &Table{
	Name: "placements", KeyColumns: 1, Owner: "who", Spread: "50000 1",
	Columns: []Column{{"who", Text, First}, {"department", Text, Latest}},
	Indexes: []Lookup{{Columns: "department", Spread: "50000 25"}},
}

var members = &Table{
	Name: "members", KeyColumns: 2, Owner: "who", Spread: "100000 2 1",
	Columns: []Column{{"who", Text, First}, {"team", Text, First}},
	Indexes: []Lookup{{Columns: "team", Spread: "100000 100"}},
}

// leavers are the people who are disabled.
var leavers = &Table{
	Name: "leavers", KeyColumns: 1, Owner: "who", Spread: "1000 1",
	Columns: []Column{{"who", Text, First}, {"tenant", Text, First}},
}

// departments keeps deleted ones too, so that their requests stay under the department above.
var departments = &Table{
	Name: "departments", KeyColumns: 1, Spread: "2000 1",
	Columns: []Column{{"who", Text, First}, {"parent", Text, Latest}},
	Indexes: []Lookup{{Columns: "parent", Spread: "2000 5"}},
}

// scope is a tenant. What it names is apart from every other tenant's, since no tenant holds a slash.
type scope string

func (s scope) user(id string) string  { return string(s) + "/u/" + id }
func (s scope) group(id string) string { return string(s) + "/g/" + id }

func (s scope) department(id string) string { return s.group(events.DepartmentGroup(id)) }

// name is for a definition, a field, and the instance that is a parent or a root.
func (s scope) name(id string) string { return string(s) + "/" + bounded(id) }

// idOf undoes any of them, for an id.
func idOf(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

func (s scope) people(people events.People) []string {
	all := make([]string, 0, len(people.UserIDs)+len(people.GroupIDs))
	for _, id := range people.UserIDs {
		all = append(all, s.user(id))
	}
	for _, id := range people.GroupIDs {
		all = append(all, s.group(id))
	}
	return all
}
