package native

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/flowledger/flowledger/model"
)

// Rewrite changes a file so that it holds another model, and touches only the lines concerned. Comments, order,
// layout and unknown keys stay. Aliases are written out if the change would spread through them.
//
// A file of any other format than "json" or "yaml" is replaced, by [Write].
func Rewrite(source []byte, format string, to *model.Model) ([]byte, error) {
	spellings := []model.Materializer{JSON, YAML}
	found := slices.IndexFunc(spellings, func(m model.Materializer) bool { return m.Format() == format })
	if found < 0 || IsBlank(source) {
		return Write(to)
	}
	m := spellings[found]
	before, err := outlineOfFile(m, source)
	if err != nil {
		return nil, err
	}
	after, err := outlineOf(to)
	if err != nil {
		return nil, err
	}
	if before.equals(after) {
		return source, nil
	}
	original := string(decode(source))
	for _, prepare := range []func(string) string{strings.Clone, withoutAliases} {
		changed := []byte(patch(prepare(original), format == "json", before, after))
		if bytes.Contains(source, []byte("\r\n")) {
			changed = bytes.ReplaceAll(changed, []byte("\n"), []byte("\r\n"))
		}
		if holds, err := outlineOfFile(m, changed); err == nil && holds.equals(after) {
			return changed, nil
		}
	}
	// What is left is written in ways that people hardly use, such as "? key". It is safer to lose the layout.
	if format == "json" {
		return []byte(indentedJSON(after, "") + "\n"), nil
	}
	return Write(to)
}

func outlineOfFile(m model.Materializer, source []byte) (*value, error) {
	drafts, err := m.Materialize(source)
	if err != nil {
		return nil, err
	}
	return outlineOfRead(&drafts[0].Model)
}

// parseSyntax gives nil for a file that is not one YAML document. JSON is one.
func parseSyntax(text string) *yaml.Node {
	var file yaml.Node
	if yaml.NewDecoder(strings.NewReader(text)).Decode(&file) != nil || len(file.Content) != 1 {
		return nil
	}
	return file.Content[0]
}

func withoutAliases(text string) string {
	d, copied := newDocument(text), 0
	var result strings.Builder
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		if n.Kind == yaml.AliasNode {
			aliased, _ := new(yamlParser).value(n, 0) // The file has been read before.
			result.WriteString(text[copied:d.start(n)] + flowOf(aliased))
			copied = d.end(n)
		}
		for _, part := range n.Content {
			visit(part)
		}
	}
	if root := parseSyntax(text); root != nil {
		visit(root)
	}
	return result.String() + text[copied:]
}
