package native

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/model"
)

// Write gives a model as YAML, laid out as a person would.
func Write(m *model.Model) ([]byte, error) {
	whole, err := outlineOf(m)
	if err != nil {
		return nil, err
	}
	return []byte(blockOf(whole, 0) + "\n"), nil
}

// outlineOf gives the values of a model's plainest file. Models that are read alike have the same outline.
func outlineOf(m *model.Model) (*value, error) {
	written, err := valueOf(m)
	if err != nil {
		return nil, err
	}
	read, err := bind(written)
	if err != nil {
		return nil, err
	}
	return outlineOfRead(&read.Model)
}

// outlineOfRead is outlineOf for a model that has come from a file.
func outlineOfRead(m *model.Model) (*value, error) {
	root, err := valueOf(m)
	if err != nil {
		return nil, err
	}
	// People read what a workflow is and asks for before its graph.
	isGraph := func(m member) bool { return m.key == "nodes" || m.key == "lines" }
	graph := slices.DeleteFunc(slices.Clone(root.members), func(m member) bool { return !isGraph(m) })
	root.members = append(slices.DeleteFunc(root.members, isGraph), graph...)
	for _, m := range graph {
		m.value.kind = list // It is null if there are none.
	}
	markImpliedIDs(root)
	return root, nil
}

func valueOf(m *model.Model) (*value, error) {
	data, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	return parseJSON(data)
}

func markImpliedIDs(body *value) {
	for _, line := range body.get("lines").items {
		id := line.get("id")
		id.implied = id.text == line.get("from").text+"-"+line.get("to").text
	}
	for _, node := range body.get("nodes").items {
		markImpliedIDs(node)
	}
}

// get gives an object's member, or null.
func (v *value) get(key string) *value {
	if i := slices.IndexFunc(v.members, func(m member) bool { return m.key == key }); i >= 0 {
		return v.members[i].value
	}
	return &value{kind: null}
}

func (v *value) isCollection() bool { return v.kind == list || v.kind == object }
func (v *value) isEmpty() bool      { return len(v.items)+len(v.members) == 0 }

func (v *value) written() []member {
	return slices.DeleteFunc(slices.Clone(v.members), func(m member) bool { return m.value.implied })
}

const longestLine = 120

// blockOf writes a collection on lines of its own, of which the first is already indented.
func blockOf(v *value, indent int) string {
	var entries []string
	for _, item := range v.items {
		entries = append(entries, blockItem(item, indent))
	}
	for _, m := range v.written() {
		entries = append(entries, blockMember(m, indent))
	}
	return strings.Join(entries, newLine(indent))
}

func newLine(indent int) string { return "\n" + strings.Repeat(" ", indent) }

func blockItem(item *value, indent int) string {
	isNested := slices.ContainsFunc(item.members, func(m member) bool { return m.value.isCollection() })
	if line, fits := onOneLine(item, indent+2); fits && !isNested {
		return "- " + line
	}
	return "- " + blockOf(item, indent+2)
}

func blockMember(m member, indent int) string {
	key := scalarOf(&value{kind: text, text: m.key}, true) + ":"
	isLong := slices.ContainsFunc(m.value.items, (*value).isCollection)
	if line, fits := onOneLine(m.value, indent+len(key)+1); fits && !isLong {
		return key + " " + line
	}
	return key + newLine(indent+2) + blockOf(m.value, indent+2)
}

func onOneLine(v *value, column int) (line string, fits bool) {
	if !v.isCollection() {
		return scalarOf(v, false), true
	}
	line = flowOf(v)
	return line, v.isEmpty() || column+len([]rune(line)) <= longestLine
}

// flowOf writes YAML in braces and brackets.
func flowOf(v *value) string {
	return inline(v, func(scalar *value) string { return scalarOf(scalar, true) })
}

// jsonOf writes JSON on one line.
func jsonOf(v *value) string { return inline(v, jsonScalar) }

func inline(v *value, scalar func(*value) string) string {
	var entries []string
	for _, item := range v.items {
		entries = append(entries, inline(item, scalar))
	}
	for _, m := range v.written() {
		entries = append(entries, scalar(&value{kind: text, text: m.key})+": "+inline(m.value, scalar))
	}
	switch v.kind {
	case list:
		return "[" + strings.Join(entries, ", ") + "]"
	case object:
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return scalar(v)
}

func jsonScalar(v *value) string {
	switch v.kind {
	case null:
		return "null"
	case text:
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v.text) // Any string can be written.
		return strings.TrimSuffix(quoted.String(), "\n")
	}
	return v.text
}

var (
	// bare is text that needs no quotes, unless it spells another kind of value or has punctuation.
	bare         = regexp.MustCompile(`^[\pL_(][\pL\pN\pM\pP\pS ]*$|^\d+[a-z]$`)
	otherKind    = regexp.MustCompile(`^(?i:null|true|false)$`)
	endsText     = regexp.MustCompile(`: | #|[: ]$`)
	endsFlowText = regexp.MustCompile(`[,\[\]{}?:]`)
)

func scalarOf(v *value, inFlow bool) string {
	if v.kind != text {
		return jsonScalar(v)
	}
	needsQuotes := !bare.MatchString(v.text) || otherKind.MatchString(v.text) || endsText.MatchString(v.text) ||
		inFlow && endsFlowText.MatchString(v.text)
	isPrintable := !strings.ContainsFunc(v.text, func(r rune) bool { return !strconv.IsPrint(r) })
	switch {
	case !needsQuotes:
		return v.text
	case isPrintable && strings.ContainsAny(v.text, `"\`):
		return "'" + strings.ReplaceAll(v.text, "'", "''") + "'"
	}
	return strconv.Quote(v.text) // YAML has all of Go's escapes.
}
