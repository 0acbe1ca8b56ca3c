package expression

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/builtin"

	"github.com/flowledger/flowledger/model"
)

// library holds expr's own functions. They are borrowed as they are, unless
// that would round an integer, follow map order or escape the budget.
var library = map[string]function{
	"type":   borrow("type", 1, 1),
	"string": borrow("string", 1, 1), "float": borrow("float", 1, 1), "log2": borrow("log2", 1, 1),
	"trim":       {min: 1, max: 2, call: trim},
	"trimPrefix": borrow("trimPrefix", 1, 2), "trimSuffix": borrow("trimSuffix", 1, 2),
	"upper": borrow("upper", 1, 1), "lower": borrow("lower", 1, 1),
	"split": borrow("split", 2, 3), "splitAfter": borrow("splitAfter", 2, 3), "join": borrow("join", 1, 2),
	"replace": borrow("replace", 3, 4), "repeat": borrow("repeat", 2, 2),
	"indexOf": position(strings.Index), "lastIndexOf": position(strings.LastIndex),
	"hasPrefix": borrow("hasPrefix", 2, 2), "hasSuffix": borrow("hasSuffix", 2, 2),
	"toBase64": borrow("toBase64", 1, 1), "fromBase64": borrow("fromBase64", 1, 1),
	"toJSON": borrow("toJSON", 1, 1), "fromJSON": {min: 1, max: 1, call: fromJSON},
	"bitand": borrow("bitand", 2, 2), "bitor": borrow("bitor", 2, 2), "bitxor": borrow("bitxor", 2, 2),
	"bitnand": borrow("bitnand", 2, 2), "bitnot": borrow("bitnot", 1, 1),
	"bitshl": borrow("bitshl", 2, 2), "bitshr": borrow("bitshr", 2, 2), "bitushr": borrow("bitushr", 2, 2),
	"int":  unaryFunction(func(v any) any { return truncate(toNumber(notNil("int", v))) }),
	"abs":  {min: 1, max: 1, call: absolute},
	"ceil": rounding(math.Ceil), "floor": rounding(math.Floor), "round": {min: 1, max: 2, call: round},
	"max": extreme(slices.MaxFunc[[]any]), "min": extreme(slices.MinFunc[[]any]),
	"mean": {min: 1, max: many, call: mean}, "median": {min: 1, max: many, call: median},
	"len": {min: 1, max: 1, shallow: true, call: length},
	"get": {
		min: 2, max: 2, shallow: true,
		call: func(r *run, args []any) (any, error) { return r.get(args[0], args[1]), nil },
	},
	"first": {
		min: 1, max: 1, shallow: true,
		call: func(r *run, args []any) (any, error) { return r.get(args[0], 0), nil },
	},
	"last": {
		min: 1, max: 1, shallow: true,
		call: func(r *run, args []any) (any, error) { return r.get(args[0], -1), nil },
	},
	"take":    borrow("take", 2, 2),
	"reverse": borrow("reverse", 1, 1), "concat": borrow("concat", 1, many), "flatten": borrow("flatten", 1, 1),
	"sort":      {min: 1, max: 2, call: sorted},
	"uniq":      {min: 1, max: 1, call: unique},
	"keys":      entries("keys", func(key string, _ any) any { return key }),
	"values":    entries("values", func(_ string, value any) any { return value }),
	"toPairs":   entries("toPairs", func(key string, value any) any { return []any{key, value} }),
	"fromPairs": {min: 1, max: 1, call: fromPairs},
	"merge":     {min: 2, max: many, call: merge},
	"date":      {min: 1, max: 4, call: date},
	"duration":  {min: 1, max: 1, call: duration},
	"timezone":  {min: 1, max: 1, call: func(r *run, args []any) (any, error) { return r.zone(args[0]), nil }},
}

func borrow(name string, least, most int) function {
	borrowed := builtin.Builtins[builtin.Index[name]]
	return function{min: least, max: most, call: func(r *run, args []any) (result any, err error) {
		defer func() {
			if recover() != nil {
				err = fmt.Errorf("%s() cannot take %s", name, kinds(args))
			}
		}()
		switch {
		case borrowed.Fast != nil:
			result = borrowed.Fast(args[0])
		case borrowed.Safe != nil:
			result, _, err = borrowed.Safe(uint(maxSteps-r.steps), args...)
		default:
			result, err = borrowed.Func(args...)
		}
		if err != nil {
			return nil, fmt.Errorf("%s(): %.200s", name, err.Error())
		}
		switch typed := result.(type) {
		case []string:
			return listOf(typed), nil
		case float64:
			return finite(typed)
		}
		return result, nil
	}}
}

func kinds(args []any) string {
	names := make([]string, min(len(args), 4))
	for i := range names {
		names[i] = kind(args[i])
	}
	return strings.Join(names, " and ")
}

func notNil(name string, value any) any {
	if value == nil {
		fail("%s() cannot take nil", name)
	}
	return value
}

func trim(r *run, args []any) (any, error) {
	whole := asString("the argument of trim()", args[0])
	if len(args) == 1 {
		return strings.TrimSpace(whole), nil
	}
	cut := asString("the argument of trim()", args[1])
	r.spend(len(whole) * (len(cut) / bytesPerStep) / bytesPerStep)
	return strings.Trim(whole, cut), nil
}

// position counts in characters, as len and slices do.
func position(find func(whole, part string) int) function {
	return function{min: 2, max: 2, call: func(_ *run, args []any) (any, error) {
		whole := asString("what is searched", args[0])
		index := find(whole, asString("what is searched for", args[1]))
		if index < 0 {
			return index, nil
		}
		return utf8.RuneCountInString(whole[:index]), nil
	}}
}

func fromJSON(r *run, args []any) (any, error) {
	source := asString("the argument of fromJSON()", args[0])
	r.payForJSON(source)
	var decoded model.Variables
	if !json.Valid([]byte(source)) {
		return nil, fmt.Errorf("fromJSON(): %.40q is not JSON", source)
	}
	err := decoded.UnmarshalJSON([]byte(`{"":` + source + `}`))
	return decoded[""], err
}

func absolute(r *run, args []any) (any, error) {
	if asFloat("the argument of abs()", args[0]) < 0 {
		return r.unary("-", args[0]), nil
	}
	return args[0], nil
}

func rounding(round func(float64) float64) function {
	return unaryFunction(func(number any) any {
		if _, whole := number.(int); whole {
			return number
		}
		return plain(round(asFloat("what is rounded", number)))
	})
}

func (r *run) flatten(list []any) []any {
	return must(borrow("flatten", 1, 1).call(r, []any{list})).([]any)
}

func extreme(pick func([]any, func(a, b any) int) any) function {
	return function{min: 1, max: many, call: func(r *run, args []any) (any, error) {
		flat := r.flatten(args)
		if len(flat) == 0 {
			return nil, nil
		}
		return pick(flat, compare), nil
	}}
}

func length(r *run, args []any) (any, error) {
	switch v := args[0].(type) {
	case string:
		r.weigh(v, 0)
		return utf8.RuneCountInString(v), nil
	case []any:
		return len(v), nil
	case map[string]any:
		return len(v), nil
	}
	return nil, fmt.Errorf("len() cannot take %s", kind(args[0]))
}

func (r *run) get(owner, key any) any {
	value, _ := r.member(owner, key)
	return value
}

func sorted(r *run, args []any) (any, error) {
	list := asList("the argument of sort()", args[0])
	return loop{list: list}.pick(r.order(list, args[1:])), nil
}

func unique(r *run, args []any) (any, error) {
	// written stands for a value that cannot be a map's key.
	type written struct{ kind, text string }
	list := asList("the argument of uniq()", args[0])
	r.charge(2 * len(list))
	kept, seen := []any{}, make(map[any]struct{}, len(list))
	for _, element := range list {
		key := element
		switch element.(type) {
		case nil, bool, int, string:
		case float64:
			key = plain(element)
		default:
			key = written{kind(element), r.key(element)}
		}
		if _, again := seen[key]; !again {
			seen[key] = struct{}{}
			kept = append(kept, element)
		}
	}
	return kept, nil
}

// entries lists an object's members in the order of their keys.
func entries(name string, entry func(key string, value any) any) function {
	return unaryFunction(func(value any) any {
		object := as[map[string]any]("the argument of "+name+"()", value)
		list := make([]any, 0, len(object))
		for _, key := range slices.Sorted(maps.Keys(object)) {
			list = append(list, entry(key, object[key]))
		}
		return list
	})
}

func fromPairs(r *run, args []any) (any, error) {
	object := map[string]any{}
	for _, element := range asList("the argument of fromPairs()", args[0]) {
		pair, _ := element.([]any)
		if len(pair) != 2 {
			fail("each element given to fromPairs() must be a list of a key and a value")
		}
		object[r.key(pair[0])] = pair[1]
	}
	return object, nil
}

func merge(_ *run, args []any) (any, error) {
	merged := map[string]any{}
	for _, object := range args {
		maps.Copy(merged, as[map[string]any]("each argument of merge()", object))
	}
	return merged, nil
}
