package native

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// patcher carries the difference between two outlines into the text that had the first.
type patcher struct {
	document
	isJSON bool
}

func patch(text string, isJSON bool, before, after *value) string {
	root := parseSyntax(text)
	if root == nil {
		return ""
	}
	p := patcher{newDocument(text), isJSON}
	changed, _ := p.collection(root, before, after)
	return text[:p.content(root)] + changed + text[p.end(root):]
}

// piece is an entry of a collection as it will be. Was is its index before, or -1.
type piece struct {
	text string
	was  int
}

// collection gives the new text of a list or an object, unless it must be written anew.
func (p patcher) collection(n *yaml.Node, before, after *value) (text string, ok bool) {
	if n.Kind == yaml.SequenceNode && before.kind != list { // One rule, written as a list.
		before, after = asList(before), asList(after)
	}
	if len(n.Content) == 0 || after.isEmpty() || before.kind != after.kind {
		return "", false
	}
	entries := p.entries(n)
	var pieces []piece
	switch {
	case n.Kind == yaml.MappingNode && after.kind == object:
		pieces = p.members(n, entries, before, after)
	case n.Kind == yaml.SequenceNode && len(entries) == len(before.items):
		pieces = p.items(n, entries, before, after)
	default:
		return "", false
	}
	if isFlow(n) {
		return p.joinFlow(n, entries, pieces), true
	}
	return p.joinBlock(entries, pieces), true
}

func asList(v *value) *value {
	if v.kind == list {
		return v
	}
	return &value{kind: list, items: []*value{v}}
}

func (p patcher) items(n *yaml.Node, entries []entry, before, after *value) (pieces []piece) {
	for i, was := range align(before.items, after.items) {
		item := member{value: after.items[i]}
		if was < 0 {
			pieces = append(pieces, piece{p.newEntry(n, entries[0], item), -1})
		} else {
			pieces = append(pieces, piece{p.changedEntry(n, entries[was], before.items[was], item), was})
		}
	}
	return pieces
}

func (p patcher) members(n *yaml.Node, entries []entry, before, after *value) (pieces []piece) {
	has := func(v *value, key string) bool {
		return slices.ContainsFunc(v.members, func(m member) bool { return m.key == key })
	}
	place := func(key string) int {
		return slices.IndexFunc(pieces, func(c piece) bool { return c.was >= 0 && entries[c.was].key.Value == key })
	}
	for i, e := range entries {
		if key := e.key.Value; has(after, key) || !has(before, key) {
			pieces = append(pieces, piece{p.changedEntry(n, e, before.get(key), member{key: key, value: after.get(key)}), i})
		}
	}
	next := 0
	for _, m := range after.members {
		if at := place(m.key); at >= 0 {
			next = at + 1
		} else if !m.value.implied && (!has(before, m.key) || !before.get(m.key).equals(m.value)) {
			pieces = slices.Insert(pieces, next, piece{p.newEntry(n, entries[0], m), -1})
			next++
		}
	}
	// What came from a merged object can only be overridden.
	for _, m := range before.members {
		isOwn := slices.ContainsFunc(entries, func(e entry) bool { return e.key.Value == m.key })
		if !isOwn && !has(after, m.key) {
			pieces = append(pieces, piece{p.newEntry(n, entries[0], member{key: m.key, value: after.get(m.key)}), -1})
		}
	}
	return pieces
}

func (p patcher) changedEntry(parent *yaml.Node, e entry, before *value, after member) string {
	if before.equals(after.value) {
		return p.text[e.start:e.end]
	}
	changed, ok := p.collection(e.value, before, after.value)
	if e.value.Kind == yaml.ScalarNode && !after.value.isCollection() && !isOmitted(e.value) {
		changed, ok = scalarOf(after.value, isFlow(parent)), true
		if p.isJSON {
			changed = jsonScalar(after.value)
		}
	}
	if ok {
		return p.text[e.start:p.content(e.value)] + changed + p.text[p.end(e.value):e.end]
	}
	return p.newEntry(parent, e, after) + p.text[p.end(e.value):e.end]
}

// newEntry writes a member, or an item, in the manner of one beside it.
func (p patcher) newEntry(parent *yaml.Node, beside entry, m member) string {
	key := &value{kind: text, text: m.key}
	switch {
	case !isFlow(parent) && beside.key == nil:
		return blockItem(m.value, p.columnOf(beside))
	case !isFlow(parent):
		return blockMember(m, p.columnOf(beside))
	case !p.isJSON && beside.key == nil:
		return flowOf(m.value)
	case !p.isJSON:
		return flowOf(key) + ": " + flowOf(m.value)
	}
	written := jsonOf(m.value)
	if strings.Contains(p.text[beside.start:beside.end], "\n") {
		written = indentedJSON(m.value, p.indentAt(beside.start))
	}
	if beside.key == nil {
		return written
	}
	return jsonOf(key) + ": " + written
}

func (p patcher) columnOf(e entry) int { return e.start - p.startOfLine(e.start) }

func indentedJSON(v *value, indent string) string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(jsonOf(v)), indent, "  ") // It is well formed.
	return indented.String()
}

// joinBlock puts entries on lines of their own. Comments above an entry stay there, and outlast it.
func (p patcher) joinBlock(entries []entry, pieces []piece) string {
	above := func(i int) string {
		if i <= 0 {
			return ""
		}
		return p.text[entries[i-1].end : p.startOfLine(entries[i].start)-1]
	}
	kept := make([]bool, len(entries))
	for _, c := range pieces {
		if c.was >= 0 {
			kept[c.was] = true
		}
	}
	var joined strings.Builder
	orphansAfter := func(i int) {
		for i++; i < len(entries) && !kept[i]; i++ {
			joined.WriteString(strings.TrimRight(above(i), " \n"))
		}
	}
	orphansAfter(-1)
	for _, c := range pieces {
		joined.WriteString(above(c.was) + newLine(p.columnOf(entries[0])) + c.text)
		if c.was >= 0 {
			orphansAfter(c.was)
		}
	}
	return strings.TrimLeft(joined.String(), " \n")
}

// joinFlow puts entries in their brackets. Each keeps the comma, space and comment that followed it.
func (p patcher) joinFlow(n *yaml.Node, entries []entry, pieces []piece) string {
	opening, last := p.text[p.content(n):entries[0].start], len(entries)-1
	usual := ", "
	if strings.Contains(opening, "\n") {
		usual = ",\n" + p.indentAt(entries[0].start)
	}
	var joined strings.Builder
	joined.WriteString(opening)
	for i, c := range pieces {
		following := usual
		if c.was >= 0 && c.was < last {
			following = p.text[entries[c.was].end:entries[c.was+1].start]
		}
		joined.WriteString(c.text)
		if i < len(pieces)-1 || strings.Contains(following, "#") {
			joined.WriteString(following)
		}
	}
	return joined.String() + p.text[entries[last].end:p.end(n)]
}
