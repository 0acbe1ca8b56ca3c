// Package native reads models and packages written in their own form, as JSON or YAML.
package native

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// The materializers of the two spellings. They also recognize a file that is
// nearly right, so as to say what is wrong with it.
var (
	JSON model.Materializer = materializer{"json", regexp.MustCompile(`\A\s*([{\[]|/[/*]|\x60{3}json)`), parseJSON}
	YAML model.Materializer = materializer{
		"yaml", regexp.MustCompile(`\A(\s*#.*\n)*\s*(---|%YAML|\x60{3}|\{|["']?[\pL$][^\s:]*[ \t]*:(\s|\x{A0}|\z))`),
		parseYAML,
	}
)

type materializer struct {
	format  string
	opening *regexp.Regexp
	parse   func(text []byte) (*value, error)
}

func (m materializer) Format() string { return m.format }

func (m materializer) Recognizes(source []byte) bool { return m.opening.Match(decode(source)) }

func (m materializer) Materialize(source []byte) ([]model.Draft, error) {
	root, err := read(source, m.parse)
	if err != nil {
		return nil, err
	}
	draft, err := bind(root)
	if err != nil {
		return nil, err
	}
	return []model.Draft{draft}, nil
}

func read(source []byte, parse func(text []byte) (*value, error)) (*value, error) {
	text := decode(source)
	if !utf8.Valid(text) {
		line := 1
		for content := range bytes.Lines(text) {
			if !utf8.Valid(content) {
				break
			}
			line++
		}
		return nil, syntaxError(line, "this is not UTF-8 text; save the file as UTF-8")
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")) {
		return nil, syntaxError(1+bytes.Count(text[:bytes.IndexByte(text, '`')], []byte("\n")),
			"the contents are in a Markdown fence; remove the lines with ```")
	}
	return parse(text)
}

// IsBlank reports whether a file holds nothing but white space.
func IsBlank(source []byte) bool { return len(bytes.TrimSpace(decode(source))) == 0 }

// decode follows a byte-order mark, and ends every line with "\n".
func decode(source []byte) []byte {
	// These decoders replace what they cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func syntaxError(line int, format string, args ...any) error {
	return &model.SyntaxError{Line: line, Message: fmt.Sprintf(format, args...)}
}

const (
	// maxNesting leaves room for the deepest scopes, which take two levels each, with the deepest values in them.
	maxNesting = 4 * model.MaxDepth
	// maxValues and maxText bound a file with its aliases expanded.
	maxValues = 500_000
	maxText   = 4 << 20
)

// limits counts what a parser has made.
type limits struct{ values, text int }

func (l *limits) admit(line, depth int, text string) error {
	l.values++
	l.text += len(text)
	if depth > maxNesting {
		return api.TooLarge.Errorf("line %d: the file nests more than %d levels deep; flatten it", line, maxNesting)
	}
	if l.values > maxValues || l.text > maxText {
		return api.TooLarge.Errorf(
			"line %d: the file holds more than %d values or %d MiB of text, counting each use of an alias; split it",
			line, maxValues, maxText>>20)
	}
	return nil
}

// kind names a type of value as messages do.
type kind string

const (
	null    kind = "null"
	boolean kind = "true or false"
	number  kind = "a number"
	text    kind = "text"
	list    kind = "a list"
	object  kind = "an object"
)

// value is a part of a file, in either spelling.
type value struct {
	kind kind
	line int
	// text is a scalar as it was written, and scalar what it stands for.
	text    string
	scalar  any
	items   []*value
	members []member
	// implied marks what need not be written, such as a line's usual id.
	implied bool
}

type member struct {
	key   string
	line  int
	value *value
}

// keyLines refuses a key that one object has twice.
type keyLines map[string]int

func (seen keyLines) add(key string, line int) error {
	if first, ok := seen[key]; ok {
		return syntaxError(line, "the key %.60q is given already on line %d; keep one", key, first)
	}
	seen[key] = line
	return nil
}
