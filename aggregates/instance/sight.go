package instance

import (
	"errors"
	"iter"
	"slices"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Sight is which of an instance's values one caller may see. It is taken from the instance as it is now, and holds
// for its past too.
type Sight struct {
	state *State
	// hidden holds the restricted fields and columns that are not for the caller.
	hidden map[string]bool
	// whole is that of admins and auditors.
	whole bool
}

// Restrictions holds, for each restricted variable and [graph.Column], the nodes whose people may see it: what the
// model says, and what came with a value from a caller, a child or an earlier version. The caller must not change it.
func (s *State) Restrictions(g *graph.Graph) map[string][]string {
	return merged(s.concealed, g.Audiences())
}

// Sight works out what a caller may see.
func (s *State) Sight(g *graph.Graph, c Caller) Sight {
	sight, restrictions := Sight{state: s, whole: c.ReadsAll()}, s.Restrictions(g)
	if sight.whole || len(restrictions) == 0 {
		return sight
	}
	at := map[string]bool{}
	for node, audience := range s.Audiences(g) {
		at[node] = audience.Has(c)
	}
	for i := range s.Items {
		item := &s.Items[i]
		if !at[item.Node] && c.Covers(s, item) && s.Delegable(item, g) && !slices.Contains(s.Barred(item, g), c.ID) {
			at[item.Node] = true
		}
	}
	sight.hidden = map[string]bool{}
	for name, nodes := range restrictions {
		if !slices.ContainsFunc(nodes, func(node string) bool { return at[node] }) {
			sight.hidden[name] = true
		}
	}
	return sight
}

// Sees reports whether the caller may see a variable, apart from any of its columns.
func (s Sight) Sees(name string) bool { return !s.hidden[name] }

// Variables leaves out what is hidden. It changes nothing, and may return what it is given.
func (s Sight) Variables(variables model.Variables) model.Variables {
	if len(s.hidden) == 0 || variables == nil {
		return variables
	}
	shown := make(model.Variables, len(variables))
	for name, value := range variables {
		if s.Sees(name) {
			shown[name] = s.value(name, value)
		}
	}
	return shown
}

// value leaves the hidden columns out of a variable that the caller sees.
func (s Sight) value(name string, value any) any {
	if _, isList := value.([]any); !isList || !s.hidesColumnOf(name) {
		return value
	}
	return graph.WithoutColumns(value, func(column string) bool { return s.hidden[graph.Column(name, column)] })
}

func (s Sight) hidesColumnOf(table string) bool {
	for name := range s.hidden {
		if field, column := graph.SplitColumn(name); field == table && column != "" {
			return true
		}
	}
	return false
}

// Field gives a declaration without its hidden columns.
func (s Sight) Field(field model.Field) model.Field {
	if field.Fields != nil {
		field.Fields = model.ListOf(slices.DeleteFunc(slices.Clone(field.Fields.All()), func(column model.Field) bool {
			return s.hidden[graph.Column(field.Name, column.Name)]
		})...)
	}
	return field
}

// ChangeLog adds to the items of one answer what their holders changed of the inputs.
type ChangeLog struct {
	sight  Sight
	inputs *form.Form
	byItem map[string][]events.Change
	// spent is the size of the values given so far.
	spent int
}

// Changes gives the log for one answer.
func (s Sight) Changes(g *graph.Graph) *ChangeLog {
	log := &ChangeLog{sight: s, inputs: g.Inputs(), byItem: map[string][]events.Change{}}
	for _, changed := range s.state.changes {
		log.byItem[PartID(s.state.ID, changed.Item)] = changed.Changes
	}
	return log
}

// AddTo gives an item the changes in which the caller sees a difference. Like an [Allowance], it leaves large ones
// out once the answer has had its share.
func (l *ChangeLog) AddTo(item *api.WorkItem) {
	for _, change := range l.sight.changes(l.byItem[item.ID]) {
		both := model.Variables{"from": change.From, "to": change.To}
		if !new(Allowance).take(&l.spent, textPerAnswer, values.Size(both)) {
			item.Abridged = true
			continue
		}
		both = values.Clone(both)
		shown := api.FieldChange{Field: change.Field, From: both["from"], To: both["to"]}
		if input := l.inputs.Field(change.Field); input != nil {
			shown.Label = input.Label
		}
		item.Changes = append(item.Changes, shown)
	}
}

func (s Sight) changes(all []events.Change) (shown []events.Change) {
	for _, change := range all {
		change.From, change.To = s.value(change.Field, change.From), s.value(change.Field, change.To)
		if s.Sees(change.Field) && !values.Equal(change.From, change.To) {
			shown = append(shown, change)
		}
	}
	return shown
}

// HasFile reports whether a comment, or a field that the caller sees, holds or held a file.
func (s Sight) HasFile(id string) bool {
	for file := range s.files() {
		if file.ID == id {
			return true
		}
	}
	return false
}

func (s Sight) files() iter.Seq[events.File] {
	return func(yield func(events.File) bool) {
		for _, file := range s.state.files {
			if s.seesFile(file) && !yield(file.File) {
				return
			}
		}
		for _, c := range s.state.comments {
			for _, file := range c.Files {
				if !yield(file) {
					return
				}
			}
		}
	}
}

func (s Sight) seesFile(file events.FieldFile) bool {
	return s.Sees(file.Field) && (file.Column == "" || !s.hidden[graph.Column(file.Field, file.Column)])
}

// withheld stands for a message that may quote a hidden value.
const withheld = "the details are withheld, since they may show a field that you may not see; ask an admin"

// Message gives what an incident or a worker says, unless anything is hidden: it may quote any value.
func (s Sight) Message(message string) string {
	if len(s.hidden) == 0 || message == "" {
		return message
	}
	return withheld
}

// cause is Message for the failure of an expression.
func (s Sight) cause(err error) error {
	if len(s.hidden) == 0 {
		return err
	}
	return errors.New(withheld)
}
