package elsa

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/javascript"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// role says in which of Elsa's name spaces a name is looked up. A model has only one.
type role int

const (
	variableByID role = iota
	variableByName
	inputByName
	outputByName
)

type reference struct {
	role role
	name string
}

// slot is the variable of the model that a reference leads to.
type slot struct {
	name string
	kind model.FieldType
}

// names holds what one level of a workflow declares.
type names struct {
	outer *names
	slots map[reference]slot
}

func (n *names) inner() *names { return &names{outer: n, slots: map[reference]slot{}} }

func key(r role, name string) reference {
	if r == variableByID {
		return reference{r, name}
	}
	return reference{r, pascal(name)}
}

// find tries each role in turn, from the innermost level outwards.
func (n *names) find(name string, roles ...role) (slot, bool) {
	for _, r := range roles {
		wanted := key(r, name)
		for level := n; level != nil; level = level.outer {
			if found, ok := level.slots[wanted]; ok {
				return found, true
			}
		}
	}
	return slot{}, false
}

// pascal spells a name as Elsa does in a getter: "first name" becomes "FirstName".
func pascal(name string) string {
	upper := true
	return strings.Map(func(r rune) rune {
		if r == '_' || r == ' ' || r == '-' {
			upper = true
			return -1
		}
		if upper {
			r, upper = unicode.ToUpper(r), false
		}
		return r
	}, name)
}

// declare reads the workflow's inputs, outputs and variables.
func (w *workflow) declare(document *value) *names {
	top := (*names)(nil).inner()
	for i, v := range document.get("inputs").items() {
		field := w.field(top, inputByName, v)
		field.Default = w.initial(v.get("defaultValue"), field.Type)
		w.Places.Keys[fmt.Sprintf("inputs[%d]", i)] = v.line
		w.Model.Inputs = append(w.Model.Inputs, field)
	}
	for i, v := range document.get("outputs").items() {
		field := w.field(top, outputByName, v)
		if input, _ := top.find(field.Name, inputByName); input.name == field.Name {
			w.Warn(foreign.Assumed, "", v.line,
				"the input and the output %.60q are one variable here; rename one if the input is read after the output is set",
				field.Name)
		}
		w.Places.Keys[fmt.Sprintf("outputs[%d]", i)] = v.line
		w.Model.Outputs = append(w.Model.Outputs, field)
	}
	w.setInitial(w.variables(top, document))
	return top
}

func (w *workflow) setInitial(variables model.Variables) {
	for name, value := range variables {
		if value == nil {
			continue
		}
		if w.Model.Variables == nil {
			w.Model.Variables = model.Variables{}
		}
		w.Model.Variables[name] = value
	}
}

func (w *workflow) field(in *names, r role, v *value) model.Field {
	field := model.Field{
		Name: v.get("name").text(), Label: v.get("displayName").text(),
		Type: fieldType(v.get("type").text(), v.get("isArray").isTrue()),
	}
	in.slots[key(r, field.Name)] = slot{field.Name, field.Type}
	return field
}

// variables declares those of a workflow or a container, and gives their first values.
func (w *workflow) variables(in *names, owner *value) model.Variables {
	initial := model.Variables{}
	for _, v := range owner.get("variables").items() {
		name := v.get("name").text()
		s := slot{cmp.Or(name, v.get("id").text()), fieldType(v.get("typeName").text(), v.get("isArray").isTrue())}
		if _, taken := in.find(name, inputByName, outputByName); taken || name == "starter" || name == "businessKey" {
			s.name += "Variable"
			w.Warn(foreign.Assumed, "", v.line, "the variable %.60q is called %.60q here, since its name has another use",
				name, s.name)
		}
		in.slots[key(variableByID, v.get("id").text())], in.slots[key(variableByName, name)] = s, s
		initial[s.name] = w.initial(v.get("value"), s.kind)
	}
	return initial
}

func (w *workflow) initial(v *value, kind model.FieldType) any {
	first, err := literal(v, kind)
	if err != nil {
		w.Fail(model.Problem{Line: v.line}, err)
	}
	return first
}

var fieldTypes = map[string]model.FieldType{
	"String": model.TypeString, "Guid": model.TypeString, "TimeSpan": model.TypeString,
	"DateTime": model.TypeString, "DateTimeOffset": model.TypeString, "Boolean": model.TypeBoolean,
	"Byte": model.TypeInteger, "Int16": model.TypeInteger, "Int32": model.TypeInteger, "Int64": model.TypeInteger,
	"Single": model.TypeNumber, "Double": model.TypeNumber, "Decimal": model.TypeNumber,
	"JSON": model.TypeObject, "ExpandoObject": model.TypeObject, "ObjectDictionary": model.TypeObject,
	"StringDictionary": model.TypeObject, "JsonObject": model.TypeObject, "JsonArray": model.TypeArray,
}

// fieldType reads a .NET type, such as "Int32", "System.Int32, mscorlib" or "List<String>".
func fieldType(name string, isArray bool) model.FieldType {
	name, _, _ = strings.Cut(name, ",")
	if isArray || strings.HasSuffix(name, "[]") || strings.Contains(name, "List") || strings.Contains(name, "Collection") {
		return model.TypeArray
	}
	return cmp.Or(fieldTypes[strings.TrimSuffix(strings.TrimPrefix(name, "System."), "?")], model.TypeAny)
}

// wantedOutput is an activity's output that an expression reads.
type wantedOutput struct {
	activity, output, variable string
	reader                     *activity
}

// getter resolves the functions by which an activity's JavaScript reads values.
func (b *body) getter(a *activity) javascript.Getter {
	output := func(activity, name string) (term.Term, bool) {
		wanted := wantedOutput{pascal(activity), pascal(name), pascal(activity) + "." + pascal(name), a}
		b.wanted = append(b.wanted, wanted)
		return term.Variable(wanted.variable), true
	}
	return func(function string, arguments []string) (term.Term, bool) {
		name, isGetter := strings.CutPrefix(function, "get")
		switch {
		case function == "getOutputFrom" && len(arguments) == 2:
			return output(arguments[0], arguments[1])
		case function == "getOutputFrom" && len(arguments) == 1:
			return output(arguments[0], "Result")
		case function == "getInput" && len(arguments) == 1:
			return b.read(arguments[0], inputByName), true
		case function == "getVariable" && len(arguments) == 1:
			return b.read(arguments[0], variableByName), true
		case !isGetter || len(arguments) > 0:
			return term.Term{}, false
		}
		if s, declared := b.names.find(name, variableByName, inputByName); declared {
			return term.Variable(s.name), true
		}
		if at := strings.LastIndex(name, "From"); at > 0 {
			return output(name[at+len("From"):], name[:at])
		}
		return term.Builtin(term.Unknown, "businessKey"), name == "CorrelationId"
	}
}

// read gives a variable or an input, which Elsa lets one read without declaring it.
func (b *body) read(name string, r role) term.Term {
	s, _ := b.names.find(name, r)
	return term.Variable(cmp.Or(s.name, name))
}

// bindOutputs makes activities keep the outputs that expressions read.
func (w *workflow) bindOutputs() {
	nodes := map[string]*model.Node{}
	for node := range w.Model.AllNodes() {
		nodes[node.ID] = node
	}
	for _, wanted := range w.wanted {
		switch from := w.named[wanted.activity]; {
		case from != nil && from.Type == model.Unsupported:
		case from == nil || from.keep == nil || nodes[from.keeper] == nil ||
			!from.keep(nodes[from.keeper], wanted.output, wanted.variable):
			w.Fail(model.Problem{Node: wanted.reader.ID, Line: wanted.reader.json.line}, fmt.Errorf(
				"it reads the output %.60q of %.60q, which is not kept here; bind that output to a variable, and read the variable",
				wanted.output, wanted.activity,
			))
		}
	}
}
