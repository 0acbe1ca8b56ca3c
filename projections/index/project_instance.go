package index

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// card is what a list shows of an instance, before anything is hidden.
type card struct {
	ID           string `json:"id"`
	DefinitionID string `json:"definition"`
	events.Binding
	DefinitionName string     `json:"of,omitempty"`
	Name           string     `json:"name,omitempty"`
	BusinessKey    string     `json:"key,omitempty"`
	Starter        string     `json:"by"`
	ParentID       string     `json:"parent,omitempty"`
	RootID         string     `json:"root,omitempty"`
	Status         api.Status `json:"status"`
	Revision       int        `json:"revision"`
	StartedAt      int64      `json:"from,omitempty"`
	EndedAt        int64      `json:"to,omitempty"`
	Undoing        []string   `json:"undoing,omitempty"`
	ImportedFrom   string     `json:"imported,omitempty"`
	Cause          *api.Cause `json:"cause,omitempty"`
	// Copied holds the outcomes of the tasks on which someone was copied.
	Copied map[events.VisitID]model.Outcome `json:"copied,omitempty"`
	// Summary has its values in Values, which keeps their numbers exact.
	Summary []api.SummaryField `json:"summary,omitempty"`
	Values  model.Variables    `json:"values,omitempty"`
	// Audiences holds that of each restricted field and column.
	Audiences map[string]string `json:"audiences,omitempty"`
	instance.Family
}

func (b *batch) writeInstance(c *changed) error {
	c.writeErasable()
	if !c.state.Exists() {
		if c.before.Exists() {
			c.rows.clearInstance(c.ord)
			c.deleteLinks()
		}
		return nil
	}
	g, err := b.graph(c.tenant, c.state.Model)
	if err != nil {
		return err
	}
	if g == nil {
		g = graph.Compile(&model.Model{})
	}
	if c.before.StartedAt.IsZero() && !c.state.StartedAt.IsZero() {
		b.noteStart(c)
	}
	restricted := c.writeAudiences(g)
	c.writeRow(g, restricted)
	c.writeValues(g, restricted)
	c.writeLinks(g)
	if c.state.IsUndoing() {
		c.rows.put(undoing, c.ord, int64(c.length-1))
	} else if c.before.IsUndoing() {
		c.rows.clear(c.ord, undoing)
	}
	if err := c.writeCard(g, restricted); err != nil {
		return err
	}
	return c.writeItems()
}

// clearInstance removes all rows that show an instance, but for its links.
func (c Changes) clearInstance(ord int64) {
	c.clear(ord, instances, cards, items, barred, fieldValues, secrets, audiences, undoing)
}

func (c *changed) writeRow(g *graph.Graph, restricted map[string]string) {
	s := c.state
	// A line break is in no word, so none is found across two texts.
	words := map[string][]string{"": {s.ID, s.Name, s.BusinessKey, cmp.Or(g.Model.Name, s.DefinitionID), s.Starter}}
	for i := range g.Model.Inputs {
		input := &g.Model.Inputs[i]
		if text, isText := s.Values[input.Name].(string); isText && holdsText(input.Type) {
			words[restricted[input.Name]] = append(words[restricted[input.Name]], text)
		}
	}
	var department, parent, root, businessKey any
	if c.department != "" {
		department = c.department
	}
	if s.Parent != nil {
		parent, root = c.tenant.name(s.Parent.InstanceID), c.tenant.name(s.Parent.RootID)
	}
	if s.BusinessKey != "" {
		businessKey = []byte(c.tenant.name(s.BusinessKey))
	}
	c.rows.put(instances, c.ord, string(c.tenant), s.ID, c.tenant.name(s.DefinitionID), c.tenant.user(s.Starter),
		department, parent, root, s.VersionID, string(s.Status()), businessKey, microseconds(s.StartedAt),
		flag(len(words) > 1), []byte(fold(strings.Join(words[""], "\n"))))
	for audience, texts := range words {
		if audience != "" {
			c.rows.put(secrets, c.ord, audience, []byte(fold(strings.Join(texts, "\n"))))
		}
	}
}

func holdsText(t model.FieldType) bool {
	return t == "" || t == model.TypeAny || t == model.TypeString || t == model.TypeText
}

// microseconds is nil for the zero time.
func microseconds(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.UnixMicro()
}

// mostValues is how many of a list's values can be found.
const mostValues = 1000

func (c *changed) writeValues(g *graph.Graph, restricted map[string]string) {
	if c.before.Exists() {
		same := func(field model.Field) bool {
			return values.Equal(c.before.Values[field.Name], c.state.Values[field.Name])
		}
		unchanged := c.before.Model == c.state.Model && len(restricted) == 0 &&
			!slices.ContainsFunc(g.Fields(), func(field model.Field) bool { return !same(field) })
		if unchanged {
			return
		}
		c.rows.clear(c.ord, fieldValues)
	}
	for _, field := range g.Fields() {
		value := c.state.Values[field.Name]
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		written := map[string]bool{}
		for _, member := range list[:min(len(list), mostValues)] {
			if key := keyOf(member, field.Type); key != nil && !written[string(key)] {
				c.rows.put(fieldValues, c.ord, c.tenant.name(field.Name), key, flag(len(written) == 0), restricted[field.Name])
				written[string(key)] = true
			}
		}
	}
}

func (c *changed) writeCard(g *graph.Graph, restricted map[string]string) error {
	s := c.state
	shown := card{
		ID: s.ID, DefinitionID: s.DefinitionID, Binding: s.Binding, DefinitionName: g.Model.Name, Name: s.Name,
		BusinessKey: s.BusinessKey, Starter: s.Starter, Status: s.Status(), Revision: c.length - 1,
		Summary: s.Summary(g), Values: model.Variables{}, Audiences: restricted, Family: s.Family(g),
		Undoing: s.Undoing(), Cause: s.Cause(g), Copied: s.CopiedOutcomes(g), ImportedFrom: s.ImportedFrom,
	}
	if shown.Cause != nil {
		shown.Cause.Comment = ""
	}
	shown.StartedAt, _ = microseconds(s.StartedAt).(int64)
	shown.EndedAt, _ = microseconds(s.EndedAt).(int64)
	if s.Parent != nil {
		shown.ParentID, shown.RootID = s.Parent.InstanceID, s.Parent.RootID
	}
	for i := range shown.Summary {
		shown.Values[shown.Summary[i].Name], shown.Summary[i].Value = shown.Summary[i].Value, nil
	}
	declared := model.Variables{}
	for _, field := range g.Fields() {
		if value := s.Values[field.Name]; value != nil {
			declared[field.Name] = value
		}
	}
	front, err := json.Marshal(shown)
	if err != nil {
		return err
	}
	back, err := json.Marshal(declared)
	c.rows.put(cards, c.ord, front, back)
	return err
}

// writeItems writes those that have closed, and the open ones that are new or have changed.
func (c *changed) writeItems() error {
	before := make(map[events.ItemNumber]*instance.Item, len(c.before.Items))
	for i := range c.before.Items {
		before[c.before.Items[i].Number] = &c.before.Items[i]
	}
	for _, list := range [...][]instance.Item{c.state.ClosedItems()[len(c.before.ClosedItems()):], c.state.Items} {
		for i := range list {
			item := &list[i]
			if was := before[item.Number]; was != nil && was.Status == item.Status && reflect.DeepEqual(was, item) {
				continue
			}
			data, err := json.Marshal(item)
			if err != nil {
				return err
			}
			var took any
			if item.Status == api.ItemFinished && item.Skipped == "" {
				took = item.ClosedAt.Sub(item.CreatedAt).Microseconds()
			}
			c.rows.put(items, c.ordOf(item), string(c.tenant), c.ord, item.CreatedAt.UnixMicro(), bounded(item.Node),
				string(item.Status), flag(item.Overdue), microseconds(item.DueAt), took, data)
		}
	}
	return nil
}
