package definition

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// part is a node, a line or the model's own keys, each as JSON text.
type part struct {
	kind, id string
	keys     map[string]json.RawMessage
}

// Diff lists how two models differ, key by key. Where things are drawn does not count.
func Diff(from, to *model.Model) []api.Change {
	before, after := partsOf(from), partsOf(to)
	unmatched := map[[2]string]part{}
	for _, old := range before {
		unmatched[[2]string{old.kind, old.id}] = old
	}
	changes := []api.Change{}
	for _, now := range after {
		old, existed := unmatched[[2]string{now.kind, now.id}]
		delete(unmatched, [2]string{now.kind, now.id})
		if !existed {
			changes = append(changes, api.Change{Kind: "added", Part: now.kind, ID: now.id, Now: string(text(now.keys))})
			continue
		}
		keys := maps.Clone(old.keys)
		maps.Copy(keys, now.keys)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if was, is := string(old.keys[key]), string(now.keys[key]); was != is {
				changes = append(changes, api.Change{Kind: "changed", Part: now.kind, ID: now.id, Key: key, Was: was, Now: is})
			}
		}
	}
	for _, old := range before {
		if _, gone := unmatched[[2]string{old.kind, old.id}]; gone {
			changes = append(changes, api.Change{Kind: "removed", Part: old.kind, ID: old.id, Was: string(text(old.keys))})
		}
	}
	return changes
}

func partsOf(m *model.Model) []part {
	own := *m
	own.Nodes, own.Lines = nil, nil
	parts := []part{{"model", "", keysOf(own)}}
	var lines []part
	// The order of a node's lines decides an xor split, so it counts as a key of that node.
	exits := map[string][]string{}
	addLines := func(list []model.Line) {
		for _, line := range list {
			line.ID, line.Points = cmp.Or(line.ID, line.From+"-"+line.To), nil
			lines, exits[line.From] = append(lines, part{"line", line.ID, keysOf(line)}), append(exits[line.From], line.ID)
		}
	}
	addLines(m.Lines)
	holder := map[string]string{}
	for node := range m.AllNodes() {
		addLines(node.Lines)
		for _, inner := range node.Nodes {
			holder[inner.ID] = node.ID
		}
		flat := *node
		flat.Nodes, flat.Lines, flat.Bounds = nil, nil, nil
		keys := keysOf(flat)
		if scope := holder[node.ID]; scope != "" {
			keys["scope"] = text(scope)
		}
		if len(exits[node.ID]) > 1 {
			keys["lineOrder"] = text(exits[node.ID])
		}
		parts = append(parts, part{"node", node.ID, keys})
	}
	return append(parts, lines...)
}

// A model has been through JSON on its way into the log, so these cannot fail.

func keysOf[T model.Model | model.Node | model.Line](value T) (keys map[string]json.RawMessage) {
	_ = json.Unmarshal(text(value), &keys)
	return keys
}

func text[T any](value T) json.RawMessage {
	data, _ := values.JSON(value) // It is part of a stored model.
	return data
}
