package bpmn

import (
	"iter"
	"slices"
	"strings"
)

// space is what an XML namespace means to us.
type space int

const (
	// ignored is a modelling tool's own.
	ignored space = iota
	standard
	// vendor is that of Activiti, Flowable or Camunda 7, which mean the same by their attributes.
	vendor
	// otherEngine holds settings that we do not read, and so have to mention.
	otherEngine
	drawing
	// own holds the native keys in a file that this package has written.
	own
)

const (
	modelNamespace    = "http://www.omg.org/spec/BPMN/20100524/MODEL"
	activitiNamespace = "http://activiti.org/bpmn"
)

var spaces = map[string]space{
	"":                                    standard,
	ownNamespace:                          own,
	modelNamespace:                        standard,
	activitiNamespace:                     vendor,
	"http://flowable.org/bpmn":            vendor,
	"http://camunda.org/schema/1.0/bpmn":  vendor,
	"http://camunda.org/schema/zeebe/1.0": otherEngine,
	"http://www.omg.org/spec/BPMN/20100524/DI": drawing,
	"http://www.omg.org/spec/DD/20100524/DC":   drawing,
	"http://www.omg.org/spec/DD/20100524/DI":   drawing,
}

// element is an XML element. A nil one has nothing in it. Reading an engine's
// attribute or extension marks it, so that the rest can be reported.
type element struct {
	space      space
	name       string
	line       int
	attributes []attribute
	children   []*element
	content    []byte
	read       bool
	// declaresActiviti is set on one that declares the namespace of Activiti.
	declaresActiviti bool
}

type attribute struct {
	space       space
	name, value string
	read        bool
}

func (e *element) get(space space, name string) string {
	if e == nil {
		return ""
	}
	for i := range e.attributes {
		if a := &e.attributes[i]; a.space == space && a.name == name {
			a.read = true
			return a.value
		}
	}
	return ""
}

func (e *element) attr(name string) string { return e.get(standard, name) }

// setting reads an engine's attribute.
func (e *element) setting(name string) string { return e.get(vendor, name) }

// ref reads a reference, which may have a namespace prefix before the id.
func (e *element) ref(name string) string { return unprefixed(e.attr(name)) }

func unprefixed(name string) string { return name[strings.IndexByte(name, ':')+1:] }

func (e *element) text() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(string(e.content))
}

func (e *element) all(space space, names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.children {
			if child.space == space && slices.Contains(names, child.name) {
				child.read = true
				if !yield(child) {
					return
				}
			}
		}
	}
}

func (e *element) first(space space, name string) *element {
	for child := range e.all(space, name) {
		return child
	}
	return nil
}

func (e *element) child(name string) *element { return e.first(standard, name) }

// extensions yields an engine's extension elements.
func (e *element) extensions(names ...string) iter.Seq[*element] {
	return e.child("extensionElements").all(vendor, names...)
}

func (e *element) extension(name string) *element {
	return e.child("extensionElements").first(vendor, name)
}

// unread names the engine's attributes and extensions that nothing has asked for.
func (e *element) unread() []string {
	if e == nil {
		return nil
	}
	var names []string
	for _, a := range e.attributes {
		if a.space == vendor && !a.read && a.value != "" && a.value != "false" {
			names = append(names, a.name)
		}
	}
	if extensions := e.child("extensionElements"); extensions != nil {
		for _, child := range extensions.children {
			if (child.space == vendor || child.space == otherEngine) && !child.read {
				names = append(names, "<"+child.name+">")
			}
		}
	}
	return names
}

// isTrue and isFalse read an XML boolean, which may be absent.
func isTrue(value string) bool  { return strings.EqualFold(value, "true") || value == "1" }
func isFalse(value string) bool { return strings.EqualFold(value, "false") || value == "0" }

func (e *element) elements() []*element {
	if e == nil {
		return nil
	}
	return e.children
}
