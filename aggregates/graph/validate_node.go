package graph

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/model"
)

func (v *validator) checkNode(n *Node) {
	s := v.atNode(n.written)
	s.id("the id", n.ID)
	if n.Spec == nil {
		names := slices.DeleteFunc(typeNames(), func(t model.NodeType) bool { return t == model.Unsupported })
		s.misshape("unknown_type", "type is %.60q; write %s", n.Type, alternatives(names))
		return
	}
	joins := oneOf(s, "join", n.Join, model.Xor, model.And, model.Or, model.First)
	splits := oneOf(s, "split", n.Split, model.Xor, model.And, model.Or, model.Race)
	v.misshapen = v.misshapen || !joins || !splits
	if checkStrayKeys(s, n) {
		checkEveryExpression(s, n)
	} else {
		n.Spec.expressions(s.expression)
	}
	if n.Each != nil {
		checkEach(s, n)
	}
	n.Spec.check(s, n)
	v.checkWatcher(s, n)
	v.checkSplit(n)
}

func typeNames() []model.NodeType { return slices.Sorted(maps.Keys(nodeTypes)) }

// strayField is a field of model.Node that has no effect on some type.
type strayField struct {
	index int
	key   string
}

var strayFields = func() map[model.NodeType][]strayField {
	stray := map[model.NodeType][]strayField{}
	for name, t := range nodeTypes {
		keys := strings.Fields(commonKeys + " " + t.keys)
		if t.watches {
			keys = append(keys, strings.Fields(watcherKeys)...)
		}
		for field := range reflect.TypeFor[model.Node]().Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); !slices.Contains(keys, key) {
				stray[name] = append(stray[name], strayField{field.Index[0], key})
			}
		}
	}
	return stray
}()

// checkStrayKeys warns of each key that belongs to another type, and reports whether there is one.
func checkStrayKeys(s subject, n *Node) (found bool) {
	fields := reflect.ValueOf(n.written).Elem()
	for _, stray := range strayFields[n.Type] {
		if fields.Field(stray.index).IsZero() {
			continue
		}
		found = true
		if n.Type != model.Unsupported {
			s.warn("unused_key", "%q has no effect on a node of type %q; remove it, or change the type", stray.key, n.Type)
		}
	}
	return found
}

// checkEveryExpression also checks those under stray keys, since it may be the type that is wrong.
func checkEveryExpression(s subject, n *Node) {
	checked := map[string]bool{}
	for _, name := range slices.Insert(typeNames(), 0, n.Type) {
		earlier := maps.Clone(checked)
		nodeTypes[name].read(n.written).expressions(func(key string, source model.Expression) {
			if !earlier[key] {
				checked[key] = true
				s.expression(key, source)
			}
		})
	}
}

func checkEach(s subject, n *Node) {
	visitor(s.expression).each(n.Each)
	switch {
	case n.Type == model.Unsupported:
	case nodeTypes[n.Type].repeats:
		s.require("each.over", n.Each.Over != "" || n.Each.While != "",
			`an expression for a list or a number of runs, or add "each.while"`)
		if n.Each.As != "" && n.Each.As == n.Each.Index {
			s.fail("bad_value", "each.as and each.index are both %.130q; rename one", n.Each.As)
		}
	default:
		s.fail("bad_value",
			`only a task, service, http, call or scope can have "each"; put this node into a scope that has it`)
	}
}
