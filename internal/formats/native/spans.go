package native

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// document is a file's text, in which it finds where each part begins and ends. The parser gives only the beginnings.
type document struct {
	text string
	// lines holds the offset of each character of each line, and of its end.
	lines [][]int
}

func newDocument(text string) document {
	d := document{text: text, lines: [][]int{nil}}
	for offset, character := range text + "\n" {
		last := len(d.lines) - 1
		d.lines[last] = append(d.lines[last], offset)
		if character == '\n' {
			d.lines = append(d.lines, nil)
		}
	}
	return d
}

func (d document) start(n *yaml.Node) int {
	line := d.lines[min(n.Line, len(d.lines)-1)-1]
	return line[min(n.Column, len(line))-1]
}

var (
	// properties are an anchor or a tag, which stand before a value.
	properties = regexp.MustCompile(`\A([&!][^\s,\]}]*(\s|#.*)*)*`)
	quoted     = regexp.MustCompile(`\A("([^"\\]|\\(?s:.))*"|'([^']|'')*')`)
	// filler lies between the entries in braces or brackets.
	filler = regexp.MustCompile(`\A([\s,]|#.*)*`)
)

// content is where a value begins after its properties.
func (d document) content(n *yaml.Node) int {
	start := d.start(n)
	return start + len(properties.FindString(d.text[start:]))
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// isOmitted reports whether nothing is written for a value, as after "key:".
func isOmitted(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0
}

// end is the offset after a value. One in block style takes the rest of its last line, with any comment.
func (d document) end(n *yaml.Node) int {
	switch {
	case isOmitted(n):
		return d.start(n)
	case n.Kind == yaml.AliasNode:
		return d.start(n) + len("*"+n.Value)
	case n.Kind == yaml.ScalarNode:
		return d.endOfScalar(n)
	case !isFlow(n):
		return d.endOfLine(d.end(n.Content[len(n.Content)-1]))
	}
	last := d.content(n) + len("[")
	if len(n.Content) > 0 {
		last = d.end(n.Content[len(n.Content)-1])
	}
	return min(last+len(filler.FindString(d.text[last:]))+len("]"), len(d.text))
}

func (d document) endOfScalar(n *yaml.Node) int {
	at := d.content(n)
	if n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		return at + len(quoted.FindString(d.text[at:]))
	}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		at = d.endOfLine(at)
	}
	// Without quotes there are no escapes, so the value differs from the text only in its white space.
	for _, character := range n.Value {
		if found := strings.IndexRune(d.text[at:], character); found >= 0 && !unicode.IsSpace(character) {
			at += found + utf8.RuneLen(character)
		}
	}
	return at
}

func (d document) endOfLine(offset int) int {
	rest, _, _ := strings.Cut(d.text[offset:], "\n")
	return offset + len(rest)
}

func (d document) startOfLine(offset int) int {
	return strings.LastIndexByte(d.text[:offset], '\n') + 1
}

// indentAt is that of the line which holds an offset.
func (d document) indentAt(offset int) string {
	line := d.text[d.startOfLine(offset):d.endOfLine(offset)]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// entry is a member of an object, from its key, or an item of a list, from its dash if it has one.
type entry struct {
	key, value *yaml.Node
	start, end int
}

var beforeDash = regexp.MustCompile(`\A(\s|#.*)*`)

func (d document) entries(collection *yaml.Node) (entries []entry) {
	step := 1
	if collection.Kind == yaml.MappingNode {
		step = 2
	}
	previous := d.content(collection)
	for i := 0; i < len(collection.Content); i += step {
		e := entry{value: collection.Content[i+step-1], start: d.start(collection.Content[i])}
		e.end = d.end(e.value)
		if step == 2 {
			e.key = collection.Content[i]
		} else if !isFlow(collection) {
			e.start = previous + len(beforeDash.FindString(d.text[previous:]))
		}
		if !isFlow(collection) {
			e.end = d.endOfLine(e.end)
		}
		entries, previous = append(entries, e), e.end
	}
	return entries
}
