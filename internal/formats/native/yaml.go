package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

func parseYAML(source []byte) (*value, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	root := &value{kind: null, line: 1}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, yamlError(err, source)
		}
		switch content, err := new(yamlParser).value(document.Content[0], 0); {
		case err != nil:
			return nil, err
		case content.kind == null:
		case root.kind != null:
			return nil, syntaxError(document.Line, "a second document begins here; keep one in a file")
		default:
			root = content
		}
	}
}

var (
	leadingZero  = regexp.MustCompile(`^[-+]?0[0-9_]+$`)
	noBreakSpace = regexp.MustCompile(`(?m)^[ -]*(\w+:)?\x{A0}`)
)

func yamlError(err error, source []byte) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	if at := noBreakSpace.FindIndex(source); at != nil {
		return syntaxError(1+bytes.Count(source[:at[0]], []byte("\n")),
			"a no-break space stands where YAML needs an ordinary one; replace it")
	}
	message := fault.Message
	if fault.ContextMsg != "" && fault.ContextMark.Line != fault.Mark.Line {
		message += fmt.Sprintf(" %s that begins on line %d", fault.ContextMsg, fault.ContextMark.Line)
	}
	return syntaxError(max(fault.Mark.Line, 1),
		"%.200s; indent evenly and without tabs, and put quotes around text with punctuation", message)
}

type yamlParser struct{ limits }

func (p *yamlParser) value(node *yaml.Node, depth int) (*value, error) {
	if err := p.admit(node.Line, depth, node.Value); err != nil {
		return nil, err
	}
	// Unquoted, the condition !approved is a tag on nothing.
	if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		return nil, syntaxError(node.Line, "YAML reads %.60s as a tag; put quotes around the value", node.Tag)
	}
	v := &value{line: node.Line}
	switch node.Kind {
	case yaml.AliasNode:
		return p.value(node.Alias, depth+1)
	case yaml.MappingNode:
		v.kind = object
		return v, p.object(v, node, depth)
	case yaml.SequenceNode:
		v.kind = list
		for _, content := range node.Content {
			item, err := p.value(content, depth+1)
			if err != nil {
				return nil, err
			}
			v.items = append(v.items, item)
		}
		return v, nil
	}
	v.kind, v.text, v.scalar = text, node.Value, node.Value
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return &value{kind: null, line: node.Line}, nil
	case tag == "!!bool":
		v.kind, v.scalar = boolean, strings.EqualFold(node.Value, "true")
	case tag != "!!int" && tag != "!!float":
	case leadingZero.MatchString(node.Value):
		// Nobody who writes 0123 means 83.
	case json.Valid([]byte(plainDigits(node.Value))):
		v.kind, v.scalar = number, json.Number(plainDigits(node.Value))
	case node.Decode(&v.scalar) == nil:
		v.kind = number
	}
	return v, nil
}

// plainDigits leaves out the plus sign and the underscores that YAML allows in a number.
func plainDigits(written string) string {
	return strings.ReplaceAll(strings.TrimPrefix(written, "+"), "_", "")
}

func (p *yamlParser) object(v *value, node *yaml.Node, depth int) error {
	seen := keyLines{}
	var merged []*value
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind != yaml.ScalarNode {
			return syntaxError(key.Line, "a key must be text; put quotes around a value that begins with a brace or bracket")
		}
		p.text += len(key.Value)
		content, err := p.value(node.Content[i+1], depth+1)
		switch {
		case err != nil:
			return err
		case key.Tag != "!!merge":
			if err := seen.add(key.Value, key.Line); err != nil {
				return err
			}
			v.members = append(v.members, member{key.Value, key.Line, content})
		case content.kind == list:
			merged = append(merged, content.items...)
		default:
			merged = append(merged, content)
		}
	}
	for _, other := range merged {
		if other.kind != object {
			return syntaxError(node.Line, "<< merges objects, not %s; give it an alias of one", other.kind)
		}
		for _, m := range other.members {
			if _, overridden := seen[m.key]; !overridden {
				seen[m.key] = m.line
				v.members = append(v.members, m)
			}
		}
		p.values += len(other.members)
	}
	return nil
}
