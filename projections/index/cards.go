package index

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// seen is an instance's card as the caller may see it.
type seen struct {
	card
	// fields are read only for an export.
	fields model.Variables
	// within holds the audiences that the caller is in, unless they read all.
	within map[string]bool
}

func (c *seen) sees(name string) bool {
	audience, restricted := c.Audiences[name]
	return !restricted || c.within == nil || c.within[audience]
}

// cards reads those of some rows, by instance.
func (s session) cards(rows []found, withFields bool) (map[int64]*seen, error) {
	ords := make([]int64, len(rows))
	for i, row := range rows {
		ords[i] = row.instance
	}
	var ord int64
	var front, back []byte
	columns, into := literal("instance, card"), []any{&ord, &front}
	if withFields {
		columns, into = columns+", fields", append(into, &back)
	}
	byOrd := make(map[int64]*seen, len(rows))
	var restricted []int64
	err := s.query(build("SELECT "+columns+" FROM {cards} WHERE instance IN (?)", ords), into, func() error {
		c := &seen{}
		byOrd[ord] = c
		if err := json.Unmarshal(front, &c.card); err != nil {
			return err
		}
		if len(c.Audiences) > 0 && !s.Caller.ReadsAll() {
			c.within, restricted = map[string]bool{}, append(restricted, ord)
		}
		if !withFields {
			return nil
		}
		return json.Unmarshal(back, &c.fields)
	})
	if err != nil || len(restricted) == 0 {
		return byOrd, err
	}
	var audience string
	statement := build("SELECT x.instance, x.audience FROM {audiences} x WHERE x.instance IN (?) AND ?", restricted,
		s.inAudience())
	return byOrd, s.query(statement, []any{&ord, &audience}, func() error {
		byOrd[ord].within[audience] = true
		return nil
	})
}

// present lacks only the starter's name and what the instance waits for.
func (c *seen) present() api.Instance {
	shown := api.Instance{
		ID: c.ID, DefinitionID: c.DefinitionID, VersionID: c.VersionID, Version: c.Version, Name: c.Name,
		BusinessKey: c.BusinessKey, Starter: c.Starter, ParentID: c.ParentID, RootID: cmp.Or(c.RootID, c.ID),
		Status: c.Status, Revision: c.Revision, StartedAt: timeOf(c.StartedAt), EndedAt: timeOf(c.EndedAt),
		DefinitionName: cmp.Or(c.DefinitionName, c.DefinitionID), Summary: []api.SummaryField{}, Undoing: c.Undoing,
		Cause: c.Cause, ImportedFrom: c.ImportedFrom,
	}
	for _, field := range c.Summary {
		if c.sees(field.Name) {
			field.Value = c.Values[field.Name]
			shown.Summary = append(shown.Summary, field)
		}
	}
	return shown
}

func timeOf(microseconds int64) *time.Time {
	if microseconds == 0 {
		return nil
	}
	return new(time.UnixMicro(microseconds).UTC())
}

// families reads what some instances wait for, in the order given.
func (s session) families(ids []string) ([]instance.Family, error) {
	all := make([]instance.Family, len(ids))
	var id string
	var front []byte
	statement := build(`SELECT i.id, c.card FROM {instances} i CROSS JOIN {cards} c
		WHERE i.tenant = ? AND i.id IN (?) AND c.instance = i.ord`, string(s.tenant), ids)
	return all, s.query(statement, []any{&id, &front}, func() error {
		return json.Unmarshal(front, &all[slices.Index(ids, id)])
	})
}
