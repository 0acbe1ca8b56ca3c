package native

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// binder fills a model from a file's values, by the model's own JSON tags.
type binder struct {
	draft model.Draft
	nodes int
	// strict makes an unknown key an error rather than a warning.
	strict bool
}

func bind(root *value) (model.Draft, error) {
	if root.kind != object {
		return model.Draft{}, syntaxError(root.line, `a model is an object with "nodes" and "lines", not %s`, root.kind)
	}
	var b binder
	b.draft.Places = model.Places{Nodes: map[string]int{}, Lines: map[string]int{}, Keys: map[string]int{}}
	for _, m := range root.members {
		if _, known := fieldsOf[reflect.TypeFor[model.Model]()][m.key]; !known {
			continue
		}
		b.draft.Places.Keys[m.key] = m.line
		if m.key != "nodes" && m.key != "lines" {
			for i, item := range m.value.items {
				b.draft.Places.Keys[fmt.Sprintf("%s[%d]", m.key, i)] = item.line
			}
		}
	}
	root.members = withoutOtherSpellings(root.members)
	err := b.set(reflect.ValueOf(&b.draft.Model).Elem(), root, "the model")
	return b.draft, err
}

// withoutOtherSpellings drops "$schema", which is for editors, and reads "templateName" as "name".
func withoutOtherSpellings(members []member) []member {
	named := slices.ContainsFunc(members, func(m member) bool { return m.key == "name" && m.value.text != "" })
	var kept []member
	var fallback []member
	for _, m := range members {
		switch m.key {
		case "$schema":
		case "templateName":
			if !named {
				fallback = append(fallback, member{"name", m.line, m.value})
			}
		default:
			kept = append(kept, m)
		}
	}
	return append(kept, fallback...)
}

func mismatch(v *value, key string, wanted kind) error {
	cure := ""
	if wanted == text {
		cure = "; put quotes around it"
	}
	return syntaxError(v.line, "%.60s must be %s, not %s%s", key, wanted, v.kind, cure)
}

// set leaves the target as it is for null, and for an empty list or object of
// variables, so that every way to say "none" gives the same model.
func (b *binder) set(target reflect.Value, v *value, key string) error {
	if v.kind == null {
		return nil
	}
	switch special := target.Addr().Interface().(type) {
	case *model.Pin:
		if v.kind == list || v.kind == object || special.UnmarshalJSON([]byte(folded(v.text))) != nil {
			return syntaxError(v.line, `version must be a version's number or "published"`)
		}
		return nil
	case *model.Count:
		if v.kind != object {
			target = reflect.ValueOf(&special.Fixed).Elem()
		}
	case *model.Option:
		if v.kind != object {
			target = reflect.ValueOf(&special.Value).Elem()
		}
	case *model.Rules:
		if v.kind == object {
			v = &value{kind: list, items: []*value{v}}
		} else if v.kind != list {
			return mismatch(v, key, "a rule like {userIds: [ana]}, or a list of rules")
		}
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return b.set(target.Elem(), v, key)
	case reflect.Struct:
		return b.setStruct(target, v, key)
	case reflect.Slice:
		return b.setList(target, v, key)
	case reflect.Map:
		return b.setMap(target, v, key)
	case reflect.Interface:
		data, err := v.data(key)
		if data != nil {
			target.Set(reflect.ValueOf(data))
		}
		return err
	}
	return setScalar(target, v, key)
}

func setScalar(target reflect.Value, v *value, key string) error {
	if target.Kind() == reflect.String {
		if v.kind == list || v.kind == object {
			return mismatch(v, key, text)
		}
		target.SetString(normalSpelling(target.Type(), v.text))
		return nil
	}
	if target.Kind() == reflect.Bool {
		flag, ok := booleans[folded(v.text)]
		if !ok {
			return mismatch(v, key, boolean)
		}
		target.SetBool(flag)
		return nil
	}
	v = v.asNumber()
	if v.kind != number {
		return mismatch(v, key, number)
	}
	data, err := v.data(key)
	if err != nil {
		return err
	}
	if _, whole := data.(int); !whole && target.Kind() == reflect.Int {
		return syntaxError(v.line, "%.60s must be a whole number, not %.40s", key, v.text)
	}
	target.Set(reflect.ValueOf(data).Convert(target.Type()))
	return nil
}

func (b *binder) setList(target reflect.Value, v *value, key string) error {
	if v.kind != list {
		return mismatch(v, key, list)
	}
	if len(v.items) == 0 {
		return nil
	}
	if target.Type() == reflect.TypeFor[[]model.Node]() {
		b.nodes += len(v.items)
		if b.nodes > model.MaxNodes {
			return api.TooLarge.Errorf(
				"the model has more than %d nodes; move parts into definitions of their own and call them", model.MaxNodes)
		}
	}
	target.Set(reflect.MakeSlice(target.Type(), len(v.items), len(v.items)))
	entry := "each entry of " + key
	for i, item := range v.items {
		if item.kind == null {
			return syntaxError(item.line, "an entry of %s is empty; fill it in, or remove it", key)
		}
		if err := b.set(target.Index(i), item, entry); err != nil {
			return err
		}
	}
	return nil
}

func (b *binder) setMap(target reflect.Value, v *value, key string) error {
	if v.kind != object {
		return mismatch(v, key, object)
	}
	if len(v.members) > 0 {
		target.Set(reflect.MakeMapWithSize(target.Type(), len(v.members)))
	}
	for _, m := range v.members {
		element := reflect.New(target.Type().Elem()).Elem()
		if err := b.set(element, m.value, key+"."+m.key); err != nil {
			return err
		}
		if m.value.kind == null && element.Kind() == reflect.String {
			element.SetString("nil")
		}
		target.SetMapIndex(reflect.ValueOf(m.key), element)
	}
	return nil
}

func (b *binder) setStruct(target reflect.Value, v *value, key string) error {
	if v.kind != object {
		return mismatch(v, key, object)
	}
	fields, before := fieldsOf[target.Type()], len(b.draft.Problems)
	for _, m := range v.members {
		var err error
		if index, known := fields[m.key]; known {
			err = b.set(target.Field(index), m.value, m.key)
		} else {
			err = b.unknownKey(m, fields)
		}
		if err != nil {
			return err
		}
	}
	var nodeID, lineID string
	switch part := target.Addr().Interface().(type) {
	case *model.Model:
		normalizeOutcomes(part.Nodes, part.Lines)
	case *model.Field:
		normalizeDefault(part)
	case *model.Node:
		normalizeOutcomes(part.Nodes, part.Lines)
		nodeID = part.ID
		b.draft.Places.Nodes[part.ID] = v.line
	case *model.Line:
		part.ID = cmp.Or(part.ID, part.From+"-"+part.To)
		nodeID, lineID = part.From, part.ID
		b.draft.Places.Lines[part.ID] = v.line
	}
	for i := before; i < len(b.draft.Problems); i++ {
		if p := &b.draft.Problems[i]; p.Node == "" {
			p.Node, p.LineID = nodeID, lineID
		}
	}
	return nil
}

// data gives a user's own value in canonical form.
func (v *value) data(key string) (any, error) {
	if whole, err := strconv.Atoi(v.text); err == nil && v.kind == number {
		return whole, nil
	}
	data, err := values.NormalizeValue(v.raw())
	if err != nil {
		return nil, api.CodeOf(err).Errorf("line %d: %.60s: %v", v.line, key, err)
	}
	return data, nil
}

func (v *value) raw() any {
	switch v.kind {
	case list:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.raw()
		}
		return items
	case object:
		members := make(map[string]any, len(v.members))
		for _, m := range v.members {
			members[m.key] = m.value.raw()
		}
		return members
	}
	return v.scalar
}
