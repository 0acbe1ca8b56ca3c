package takeover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/takeover/activiti"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/model"
)

// lineage is the versions of one process, oldest first.
type lineage struct {
	key      string
	versions []*arrival
	isBegun  bool
}

// arrival is a version with what its file reads as. Its model is nil if the file cannot be read.
type arrival struct {
	*activiti.Version
	file  api.File
	model *model.Model
}

// bringDefinitions publishes each version in turn, those that are called before their callers.
func (t *takeover) bringDefinitions(ctx context.Context) error {
	lineages, unused := map[string]*lineage{}, maps.Clone(t.Replacements)
	for _, definition := range t.snapshot.Definitions {
		name := definition.Key + ":" + definition.Version
		source, isReplaced := t.Replacements[name]
		if !isReplaced {
			source = []byte(definition.Source)
		}
		delete(unused, name)
		if lineages[definition.Key] == nil {
			lineages[definition.Key] = &lineage{key: definition.Key}
		}
		of := lineages[definition.Key]
		of.versions = append(of.versions, t.read(definition, source))
	}
	if len(unused) > 0 {
		return fmt.Errorf("the database has no version %s to replace", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	for _, key := range slices.Sorted(maps.Keys(lineages)) {
		if err := t.bringWithCallees(ctx, lineages[key], lineages); err != nil {
			return err
		}
	}
	return nil
}

func (t *takeover) read(definition activiti.Definition, source []byte) *arrival {
	a := &arrival{Version: &activiti.Version{Definition: definition}, file: api.File{Source: source, Import: t.Import}}
	t.versions[definition.ID] = a.Version
	_, drafts, err := formats.New().Read(a.file)
	i := slices.IndexFunc(drafts, func(draft model.Draft) bool { return draft.Model.ID == definition.Key })
	switch {
	case err != nil:
		a.Obstacle = err.Error()
	case i < 0:
		a.Obstacle = "its file has no such process, or only an empty one"
	default:
		a.model = &drafts[i].Model
	}
	return a
}

func (t *takeover) bringWithCallees(ctx context.Context, of *lineage, all map[string]*lineage) error {
	if of == nil || of.isBegun {
		return nil
	}
	of.isBegun = true
	for _, version := range of.versions {
		for _, node := range nodesOf(version.model, model.Call) {
			if err := t.bringWithCallees(ctx, all[node.DefinitionID], all); err != nil {
				return err
			}
		}
	}
	t.Progress("Definitions: %s", of.key)
	if err := t.bringLineage(ctx, of); err != nil {
		return fmt.Errorf("definition %s: %w", of.key, err)
	}
	for i, version := range of.versions {
		row := &VersionRow{
			Key: of.key, Version: version.Number(), Becomes: version.Becomes, Obstacle: version.Obstacle,
			IsLatest: i == len(of.versions)-1,
		}
		for _, node := range nodesOf(version.model, model.Service) {
			row.Workers = append(row.Workers, node.Job)
		}
		row.Workers = slices.Compact(slices.Sorted(slices.Values(row.Workers)))
		t.rows[version.ID], t.report.Versions = row, append(t.report.Versions, row)
	}
	return nil
}

func nodesOf(m *model.Model, kind model.NodeType) (nodes []*model.Node) {
	if m == nil {
		return nil
	}
	for node := range m.AllNodes() {
		if node.Type == kind {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// bringLineage finds each version among those that are here, in order, and publishes those that are missing.
func (t *takeover) bringLineage(ctx context.Context, of *lineage) error {
	here, err := t.versionsHere(ctx, of.key)
	if err != nil {
		return err
	}
	wasNew, hasPublished := len(here) == 0, false
	for _, version := range of.versions {
		if version.model == nil {
			continue
		}
		if i := slices.IndexFunc(here, func(v api.Version) bool { return isSame(v.Model, version.model) }); i >= 0 {
			here = here[i:]
		} else {
			published, err := t.publish(ctx, version, wasNew && !hasPublished)
			if isRefusal(err) {
				version.Obstacle = describe(err)
				continue
			}
			if err != nil {
				return err
			}
			here, hasPublished = []api.Version{published}, true
		}
		version.Becomes, version.Graph = here[0].Version, graph.Compile(version.model)
	}
	if len(here) == 0 { // It is only a draft, for someone to mend and publish.
		if _, err := t.server.ActivateDefinition(ctx, of.key); !isRefusal(err) {
			return err
		}
		return nil
	}
	return t.open(ctx, of, hasPublished)
}

// publish keeps a new definition suspended until its last version is there, so that no older one starts anything,
// and no timer starts again what it has started there.
func (t *takeover) publish(ctx context.Context, version *arrival, isFirst bool) (api.Version, error) {
	draft := api.SaveDraft{File: version.file, DefinitionID: version.Key}
	if isFirst {
		if _, err := t.server.SaveDraft(ctx, draft); err != nil {
			return api.Version{}, err
		}
		if _, err := t.server.SuspendDefinition(ctx, version.Key); err != nil && !isRefusal(err) {
			return api.Version{}, err
		}
	}
	draft.Publish = true
	saved, err := t.server.SaveDraft(ctx, draft)
	if err != nil {
		return api.Version{}, err
	}
	saved[0].Model = version.model
	return saved[0], nil
}

// open lets a definition start requests if its last version did so there, and runs here. What an earlier run has
// settled stays as it is.
func (t *takeover) open(ctx context.Context, of *lineage, hasPublished bool) error {
	last := of.versions[len(of.versions)-1]
	now, err := t.server.Definition(ctx, of.key, api.Latest)
	starts := last.Graph != nil && !last.IsSuspended()
	switch {
	case err != nil:
	case hasPublished && starts && now.IsSuspended:
		_, err = t.server.ActivateDefinition(ctx, of.key)
	case hasPublished && !starts && !now.IsSuspended:
		_, err = t.server.SuspendDefinition(ctx, of.key)
		fallthrough
	case now.IsSuspended:
		addFinding(&t.report.Notes, "a definition is suspended, and starts nothing until it is activated", of.key)
	}
	return err
}

// versionsHere gives those that have been published, oldest first, with their models.
func (t *takeover) versionsHere(ctx context.Context, key string) (here []api.Version, err error) {
	latest, err := t.server.Definition(ctx, key, api.Latest)
	for number := 1; err == nil && number <= latest.Version; number++ {
		version, failure := t.server.Definition(ctx, key, api.Selector(strconv.Itoa(number)))
		if failure == nil && !version.IsDraft {
			here = append(here, version)
		} else if !errors.Is(failure, api.NotFound) {
			err = failure
		}
	}
	if errors.Is(err, api.NotFound) {
		return nil, nil
	}
	return here, err
}

func isSame(a, b *model.Model) bool {
	first, _ := json.Marshal(a) // Models that were read can be written.
	second, _ := json.Marshal(b)
	return slices.Equal(first, second)
}

// describe gives the first error of a file, where the refusal lists them.
func describe(err error) string {
	if refusal, is := errors.AsType[*api.Error](err); is {
		for _, problem := range refusal.Problems {
			if problem.Severity == model.SeverityError {
				return problem.Message
			}
		}
	}
	return err.Error()
}
