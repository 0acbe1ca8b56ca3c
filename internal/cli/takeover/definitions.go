package takeover

import (
	"context"
	"fmt"
	"maps"
	"slices"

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
