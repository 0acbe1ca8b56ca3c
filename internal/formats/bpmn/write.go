package bpmn

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// ownNamespace is that of the extensions in which a written file keeps each part's native keys, as JSON. Another tool
// reads the standard elements, and this package reads both.
const ownNamespace = "urn:flowledger:bpmn:1"

// Write gives any model as a BPMN 2.0 file, laid out by itself.
func Write(m *model.Model) (api.BPMN, error) {
	w := &writer{ids: map[string]string{}, taken: map[string]bool{}, unexpressed: []api.Unexpressed{}}
	drawn := w.withGateways(m)
	process := newTag("process", "id", w.id("process", m.ID), "name", m.Name, "isExecutable", "true")
	own := *m
	own.Nodes, own.Lines = nil, nil
	w.describe(process, m.Description, "model", own)
	w.report(api.Unexpressed{}, own, "id", "name", "description", "nodes", "lines")
	w.body(process, drawn.Nodes, drawn.Lines)

	root := newTag("definitions", "xmlns", modelNamespace, "xmlns:bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI",
		"xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC", "xmlns:di", "http://www.omg.org/spec/DD/20100524/DI",
		"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance", "xmlns:flowledger", ownNamespace,
		"id", w.id("definitions", "definitions"), "targetNamespace", ownNamespace, "exporter", "Flowledger")
	root.Children = slices.Concat(w.declarations, []*tag{process, w.drawing(drawn)})
	text, err := xml.MarshalIndent(root, "", "  ")
	return api.BPMN{XML: xml.Header + string(text) + "\n", Unexpressed: w.unexpressed}, errors.Join(w.err, err)
}

type writer struct {
	// ids are the file's, by the kind and id of what they stand for.
	ids   map[string]string
	taken map[string]bool
	// helpers gives, for each gateway that only the file has, the node whose join or split it is.
	helpers      map[string]string
	declarations []*tag
	unexpressed  []api.Unexpressed
	err          error
}

// tag is an element to write. Its name has its prefix.
type tag struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",attr"`
	Text       string     `xml:",chardata"`
	Data       string     `xml:",cdata"`
	Children   []*tag
}

// newTag takes pairs of an attribute and its value.
func newTag(name string, pairs ...string) *tag {
	t := &tag{XMLName: xml.Name{Local: name}}
	for pair := range slices.Chunk(pairs, 2) {
		t.set(pair[0], pair[1])
	}
	return t
}

// set leaves an empty attribute out.
func (t *tag) set(name, value string) {
	if value != "" {
		t.Attributes = append(t.Attributes, xml.Attr{Name: xml.Name{Local: name}, Value: value})
	}
}

func (t *tag) add(name string, pairs ...string) *tag {
	t.Children = append(t.Children, newTag(name, pairs...))
	return t.Children[len(t.Children)-1]
}

var xmlID = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

// id is the thing's own, if XML allows that and nothing else has it.
func (w *writer) id(kind, own string) string {
	key := kind + "/" + own
	if w.ids[key] == "" {
		id := own
		for number := len(w.ids); !xmlID.MatchString(id) || w.taken[id]; number++ {
			id = kind + "_" + strconv.Itoa(number)
		}
		w.ids[key], w.taken[id] = id, true
	}
	return w.ids[key]
}

// declare gives the id of a message, an error or an escalation, which it adds to the file the first time.
func (w *writer) declare(kind, name, codeAttribute string) string {
	if name != "" && w.ids[kind+"/"+name] == "" {
		declared := newTag(kind, "id", w.id(kind, name), "name", name)
		if codeAttribute != "" {
			declared.set(codeAttribute, name)
		}
		w.declarations = append(w.declarations, declared)
	}
	return w.ids[kind+"/"+name]
}

// describe gives an element its documentation and its native keys, and gives the latter's element.
func (w *writer) describe(element *tag, description, kind string, keys any) *tag {
	if description != "" {
		element.add("documentation").Text = description
	}
	data, err := values.JSON(keys)
	w.err = errors.Join(w.err, err)
	own := element.add("extensionElements").add("flowledger:" + kind)
	own.Data = string(data)
	return own
}

// report notes those of a part's keys that are not among the expressed.
func (w *writer) report(where api.Unexpressed, part any, expressed ...string) {
	var keys map[string]json.RawMessage
	data, err := json.Marshal(part)
	w.err = errors.Join(w.err, err, json.Unmarshal(data, &keys))
	maps.DeleteFunc(keys, func(key string, _ json.RawMessage) bool { return slices.Contains(expressed, key) })
	if len(keys) > 0 {
		where.Keys = slices.Sorted(maps.Keys(keys))
		w.unexpressed = append(w.unexpressed, where)
	}
}

func (w *writer) body(container *tag, nodes []model.Node, lines []model.Line) {
	out := map[string][]model.Line{}
	for _, line := range lines {
		out[line.From] = append(out[line.From], line)
	}
	for _, node := range nodes {
		container.Children = append(container.Children, w.node(node, out[node.ID]))
	}
	for _, line := range lines {
		container.Children = append(container.Children, w.flow(line))
	}
}
