package definitions

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/queries/validation"
)

// SaveDraft stores a file as the latest version of each definition in it.
func (h Handler) SaveDraft(ctx context.Context, asked api.SaveDraft) ([]api.Version, error) {
	drafts, err := h.Checker.ReadOwnDrafts(ctx, asked.File, asked.DefinitionID, "change definitions")
	if err != nil {
		return nil, err
	}
	for _, draft := range drafts {
		if err := values.CheckID("the definition's id", draft.Model.ID); err != nil {
			return nil, err
		}
		// Several definitions take several appends, so all are checked before the first.
		if asked.Publish && len(drafts) > 1 {
			if err := h.Checker.Check(ctx, draft.Model, draft.Notes); err != nil {
				return nil, err
			}
		}
	}
	saved := make([]api.Version, len(drafts))
	for i, draft := range drafts {
		saved[i], err = h.save(ctx, saving{Draft: draft, ifMatch: asked.IfMatch, publish: asked.Publish})
		if err != nil {
			return nil, err
		}
	}
	return saved, nil
}

// saving is a draft, and how it is to be saved.
type saving struct {
	validation.Draft
	ifMatch string
	publish bool
	// cause is the publication that it re-pins for, if any.
	cause *events.Release
}

func (h Handler) save(ctx context.Context, s saving) (api.Version, error) {
	execute := h.execute
	if s.publish {
		execute = h.executeAlone
	}
	done, err := execute(ctx, s.Model.ID, func(state *definition.State, now time.Time) ([]events.Fact, error) {
		return h.decideSave(ctx, state, s, now)
	})
	if err != nil {
		return api.Version{}, err
	}
	saved, err := h.answerPublishing(ctx, done)
	if err != nil || savesDraft(done.Facts) {
		return saved, err
	}
	// The model is the same, but this file may have faults of its own, such as a misspelt key.
	problems, err := h.Checker.Problems(ctx, s.Model, s.Notes)
	saved.Problems = append([]model.Problem{}, problems...)
	return saved, err
}

// decideSave saves a draft, and publishes it if asked. Its files are stored only once nothing can refuse it.
func (h Handler) decideSave(
	ctx context.Context, state *definition.State, s saving, now time.Time,
) ([]events.Fact, error) {
	pinned, err := h.Checker.PinCalls(ctx, s.Model)
	if err != nil {
		return nil, err
	}
	modelFile, err := repository.ModelFile(pinned)
	if err != nil {
		return nil, err
	}
	notesFile, err := fileOf(s.Notes)
	if err != nil {
		return nil, err
	}
	source := repository.File{Data: s.Source}
	content := events.Version{
		ID: newVersionID(state.ID), Name: fmt.Sprintf("%.200s", strings.ToValidUTF8(pinned.Name, "\uFFFD")),
		Format: s.Format, CreatedAt: now,
		Model: modelFile.ID(), Source: source.ID(), Notes: notesFile.ID(), Faults: digestOfErrors(s.Notes),
	}
	steps := []definition.Command{definition.Save{Content: content, IfMatch: s.ifMatch, Cause: s.cause}}
	if s.publish {
		cascades := s.cause == nil && definition.Cascades(pinned)
		steps = append(steps, definition.Publish{Model: content.Model, Cascades: cascades})
	}
	facts, err := factsOf(state, steps...)
	if err != nil {
		return nil, err
	}
	if s.publish && len(facts) > 0 {
		if err := h.Checker.Check(ctx, pinned, s.Notes); err != nil {
			return nil, err
		}
	}
	if !savesDraft(facts) {
		return facts, nil
	}
	return facts, h.Store.SaveFiles(ctx, h.Caller, source, modelFile, notesFile)
}

// fileOf is empty for notes that say nothing.
func fileOf(notes events.Notes) (repository.File, error) {
	if len(notes.Problems)+len(notes.Places.Nodes) == 0 {
		return repository.File{}, nil
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(notes)
	return repository.File{Data: buffer.Bytes()}, err
}

// digestOfErrors tells the errors that only a file shows from other errors, wherever they stand in it.
func digestOfErrors(notes events.Notes) string {
	var all repository.File
	for _, problem := range validation.ErrorsAmong(notes.Problems) {
		all.Data = fmt.Appendf(all.Data, "%q %q %q\n", problem.Code, problem.Node, problem.LineID)
	}
	return string(all.ID())
}

func savesDraft(facts []events.Fact) bool {
	return slices.ContainsFunc(facts, func(fact events.Fact) bool {
		_, saves := fact.(*events.DraftSaved)
		return saves
	})
}
