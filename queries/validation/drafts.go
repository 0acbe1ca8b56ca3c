package validation

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
)

// Draft is one model of a file.
type Draft struct {
	Model  *model.Model
	Notes  events.Notes
	Format string
	Source []byte
}

// ReadDrafts reads a file. With an id it gives the one model that is to have it.
func (c Checker) ReadDrafts(file api.File, id string) ([]Draft, error) {
	format, read, err := c.Rules.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if id != "" && len(read) > 1 {
		var ids []string
		for _, d := range read {
			ids = append(ids, d.Model.ID)
		}
		i := slices.Index(ids, id)
		if i < 0 {
			return nil, api.InvalidRequest.Errorf("the file holds several definitions (%s) and none is %q; "+
				"name one of them, or save them all", strings.Join(ids, ", "), id)
		}
		read = read[i : i+1]
	}
	drafts := make([]Draft, len(read))
	for i, d := range read {
		d.Model.ID = cmp.Or(id, d.Model.ID, repository.NewID())
		notes := events.Notes{Problems: d.Problems, Places: d.Places}
		drafts[i] = Draft{Model: &d.Model, Notes: notes, Format: format, Source: file.Source}
	}
	return drafts, nil
}

// NotesOf reads what only a version's file showed.
func (c Checker) NotesOf(ctx context.Context, version *definition.Version) (events.Notes, error) {
	var notes events.Notes
	if version.Notes == "" {
		return notes, nil
	}
	data, err := c.Store.ReadFile(ctx, c.Caller.Tenant, version.Notes)
	if err != nil {
		return notes, err
	}
	err = json.Unmarshal(data, &notes)
	return notes, err
}

// ModelOf reads a version's model, which must not be changed.
func (c Checker) ModelOf(ctx context.Context, version *definition.Version) (*model.Model, error) {
	g, err := c.Store.Graph(ctx, c.Caller.Tenant, version.Model)
	if err != nil {
		return nil, err
	}
	return g.Model, nil
}
