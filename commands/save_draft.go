package commands

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// SaveDraft stores a file as the latest version of each definition in it.
func (s *Session) SaveDraft(ctx context.Context, request api.SaveDraft) ([]api.Version, error) {
	if err := s.require(api.RoleDesigner, "change definitions"); err != nil {
		return nil, err
	}
	drafts, err := s.readDrafts(request.File, request.DefinitionID)
	if err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if err := values.CheckID("the definition's id", d.model.ID); err != nil {
			return nil, err
		}
		// Several definitions take several appends, so all are checked before the first.
		if request.Publish && len(drafts) > 1 {
			if err := s.vet(ctx, d.model, d.notes); err != nil {
				return nil, err
			}
		}
	}
	saved := make([]api.Version, len(drafts))
	for i, d := range drafts {
		done, err := s.changeDefinition(ctx, d.model.ID, request.Publish,
			func(state *definition.State, now time.Time) ([]events.Fact, *definition.State, error) {
				return s.decideSave(ctx, state, d, definition.Save{IfMatch: request.IfMatch}, request.Publish, now)
			})
		if err == nil {
			saved[i], err = s.afterPublishing(ctx, done)
		}
		if err == nil && !has[*events.DraftSaved](done.facts) {
			// The model is the same, but this file may have faults of its own, such as a misspelt key.
			var problems []model.Problem
			problems, err = s.problems(ctx, d.model, d.notes)
			saved[i].Problems = append([]model.Problem{}, problems...)
		}
		if err != nil {
			return nil, err
		}
	}
	return saved, nil
}

// draft is one model of a file.
type draft struct {
	model  *model.Model
	notes  notes
	format string
	source []byte
}

// readDrafts reads a file. With an id it gives the one model that is to have it.
func (s *Session) readDrafts(file api.File, id string) ([]draft, error) {
	format, read, err := s.engine.ReadFile(file)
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
			return nil, api.InvalidRequest.Errorf(
				"the file holds several definitions (%s) and none is %q; name one of them, or save them all",
				strings.Join(ids, ", "), id)
		}
		read = read[i : i+1]
	}
	drafts := make([]draft, len(read))
	for i, d := range read {
		d.Model.ID = cmp.Or(id, d.Model.ID, newID())
		drafts[i] = draft{model: &d.Model, notes: notes{d.Problems, d.Places}, format: format, source: file.Source}
	}
	return drafts, nil
}

// decideSave saves a draft, and publishes it if asked. Its contents are stored only once nothing can refuse it.
func (s *Session) decideSave(
	ctx context.Context, state *definition.State, d draft, save definition.Save, publish bool, now time.Time,
) ([]events.Fact, *definition.State, error) {
	pinned, err := s.pinCalls(ctx, d.model)
	if err != nil {
		return nil, nil, err
	}
	modelFile, err := encode(pinned)
	if err != nil {
		return nil, nil, api.InvalidRequest.Errorf("the model cannot be stored as JSON: %v", err)
	}
	var notesFile []byte
	if len(d.notes.Problems)+len(d.notes.Places.Nodes) > 0 {
		notesFile, err = encode(d.notes)
		if err != nil {
			return nil, nil, err
		}
	}
	save.Content = events.Version{
		ID:   newVersionID(state.ID),
		Name: fmt.Sprintf("%.200s", strings.ToValidUTF8(pinned.Name, "\uFFFD")), Format: d.format, CreatedAt: now,
		Model: contentID(modelFile), Source: contentID(d.source), Notes: contentID(notesFile),
		Faults: d.notes.faults(),
	}
	steps := []definition.Command{save}
	if publish {
		steps = append(steps,
			definition.Publish{Model: save.Content.Model, Cascades: save.Cause == nil && definition.Cascades(pinned)})
	}
	facts, next, err := definition.Decide(state, steps...)
	if err == nil && publish && len(facts) > 0 {
		err = s.vet(ctx, pinned, d.notes)
	}
	if err == nil && has[*events.DraftSaved](facts) {
		err = s.store(ctx, d.source, modelFile, notesFile)
	}
	return facts, next, err
}

// faults is a digest of the errors that only the file shows, wherever they stand in it.
func (n notes) faults() string {
	var all []byte
	for _, problem := range n.Problems {
		if problem.Severity == model.SeverityError {
			all = fmt.Appendf(all, "%q %q %q\n", problem.Code, problem.Node, problem.LineID)
		}
	}
	return string(contentID(all))
}

func newVersionID(definitionID string) string {
	return definition.VersionID(definitionID, strings.ToLower(rand.Text()[:12]))
}

func encode[T *model.Model | notes](value T) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return buffer.Bytes(), err
}

func has[F events.Fact](facts []events.Fact) bool {
	return slices.ContainsFunc(facts, func(fact events.Fact) bool { _, is := fact.(F); return is })
}

// changeDefinition runs a command on a definition. Those that decide by what other definitions call take turns
// within the tenant.
func (s *Session) changeDefinition(
	ctx context.Context, id string, byReferences bool,
	decide func(*definition.State, time.Time) ([]events.Fact, *definition.State, error),
) (result[*definition.State], error) {
	if byReferences {
		turn := s.tenant + "/references"
		if err := s.engine.turns.lock(ctx, turn); err != nil {
			return result[*definition.State]{}, err
		}
		defer s.engine.turns.unlock(turn)
	}
	return s.engine.definitions.execute(ctx, s, change[*definition.State]{id: id, decide: decide})
}
