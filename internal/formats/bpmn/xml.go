package bpmn

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

// maxNesting leaves room for the deepest scopes and what their elements hold.
const maxNesting = 2 * model.MaxDepth

// tree collects the elements of a document.
type tree struct {
	root *element
	open []*element
	// declared holds the namespaces that have a prefix, since encoding/xml takes an unknown prefix for one.
	declared map[string]bool
}

// parse reads a document, and fails with a *model.SyntaxError.
func parse(source []byte) (*element, error) {
	decoder := foreign.XMLDecoder(source)
	t := tree{declared: map[string]bool{"": true, "xmlns": true, "http://www.w3.org/XML/1998/namespace": true}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && t.root != nil {
			return t.root, nil
		}
		if err != nil {
			line, _ = decoder.InputPos()
			return nil, &model.SyntaxError{Line: line, Message: explain(err)}
		}
		if err := t.add(token, line); err != nil {
			return nil, &model.SyntaxError{Line: line, Message: err.Error()}
		}
	}
}

func explain(err error) string {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return "the file holds no XML element; export the diagram as BPMN 2.0 XML"
	case !ok:
		return fmt.Sprintf("%.200s; save the file as XML 1.0 in UTF-8", strings.TrimPrefix(err.Error(), "xml: "))
	case strings.Contains(syntax.Msg, "UTF-8"):
		return `the text is not UTF-8; save it as UTF-8, or name its encoding in <?xml version="1.0" encoding="..."?>`
	}
	return fmt.Sprintf("the XML is malformed: %.200s", syntax.Msg)
}

func (t *tree) add(token xml.Token, line int) error {
	switch token := token.(type) {
	case xml.Directive:
		return errors.New("a DTD is not allowed; remove the <!DOCTYPE ...>")
	case xml.StartElement:
		return t.enter(token, line)
	case xml.EndElement:
		t.open = t.open[:len(t.open)-1]
	case xml.CharData:
		if len(t.open) > 0 {
			if e := t.open[len(t.open)-1]; len(e.content) > 0 || len(bytes.TrimSpace(token)) > 0 {
				e.content = append(e.content, token...)
			}
		}
	}
	return nil
}

func (t *tree) enter(start xml.StartElement, line int) error {
	e := &element{
		space: spaces[start.Name.Space], name: start.Name.Local, line: line,
		attributes: make([]attribute, 0, len(start.Attr)),
	}
	for _, a := range start.Attr {
		if a.Name.Space == "xmlns" || a.Name == (xml.Name{Local: "xmlns"}) {
			t.declared[a.Value] = true
			e.declaresActiviti = e.declaresActiviti || a.Value == activitiNamespace
		} else {
			e.attributes = append(e.attributes,
				attribute{space: spaces[a.Name.Space], name: a.Name.Local, value: strings.TrimSpace(a.Value)})
		}
	}
	for _, a := range append(start.Attr, xml.Attr{Name: start.Name}) {
		if !t.declared[a.Name.Space] {
			return fmt.Errorf(`the prefix of %.40s:%.40s is not declared; add xmlns:%.40[1]s="..." to the root element`,
				a.Name.Space, a.Name.Local)
		}
	}
	switch {
	case len(t.open) >= maxNesting:
		return fmt.Errorf("elements nest more than %d deep; move some sub-processes to processes of their own", maxNesting)
	case len(t.open) > 0:
		parent := t.open[len(t.open)-1]
		parent.children = append(parent.children, e)
	case t.root != nil:
		return fmt.Errorf("<%.40s> follows the root element; keep one document in a file", e.name)
	case start.Name != xml.Name{Space: modelNamespace, Local: "definitions"}:
		return fmt.Errorf(`the root is <%.40s> in the namespace %.80q; a BPMN 2.0 file starts with <definitions xmlns=%q>`,
			e.name, start.Name.Space, modelNamespace)
	default:
		t.root = e
	}
	t.open = append(t.open, e)
	return nil
}
