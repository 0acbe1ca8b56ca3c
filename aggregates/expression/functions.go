package expression

import (
	"math"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
)

// function is something that an expression can call. Its arguments and result
// are paid for from the budget; work beyond their size is in surcharges, or is paid with r.charge.
type function struct {
	// min and max bound the number of arguments.
	min, max int
	// shallow marks one that does not read through its arguments, and so pays nothing for them.
	shallow bool
	// call returns an error, or stops the evaluation with fail.
	call func(r *run, args []any) (any, error)
}

const many = math.MaxInt

// functions holds what the engine adds to expr's library.
var functions = map[string]function{
	"manager": {min: 1, max: 1, call: manager},
	"members": {min: 1, max: 1, call: members},

	"text":    unaryFunction(func(v any) any { return text(v) }),
	"number":  unaryFunction(toNumber),
	"boolean": unaryFunction(func(v any) any { return toBoolean(v) }),
	"list":    unaryFunction(toList),
	"truthy": {
		min: 1, max: 1, shallow: true,
		call: func(_ *run, args []any) (any, error) { return truthy(args[0]), nil },
	},
	"isEmpty": {
		min: 1, max: 1, shallow: true,
		call: func(_ *run, args []any) (any, error) { return isEmpty(args[0]), nil },
	},
	"looseEqual":     {min: 2, max: 2, call: looseEqual},
	"looseCompare":   {min: 2, max: 2, call: looseCompare},
	"plus":           {min: 2, max: 2, call: plus},
	"scriptEqual":    {min: 2, max: 2, call: scriptEqual},
	"includes":       {min: 2, max: 2, call: includes},
	variableFunction: {min: 1, max: 1, call: variable},
}

func findFunction(name string) (function, bool) {
	if f, ok := functions[name]; ok {
		return f, true
	}
	if f, ok := organisationFunctions[name]; ok {
		return f, true
	}
	f, ok := library[name]
	return f, ok
}

func unaryFunction(apply func(any) any) function {
	return function{min: 1, max: 1, call: func(_ *run, args []any) (any, error) { return apply(args[0]), nil }}
}

// Stored goes before a name to ask a [Scope] for the variable as it is stored, whatever hides it.
const Stored = "\x00"

const variableFunction = "variable"

func variable(r *run, args []any) (any, error) {
	return r.scope.Variable(Stored + asString("the argument of variable()", args[0])), nil
}

// lookUpSteps is what a question to the directory costs.
const lookUpSteps = 500

// id reads a user's or group's id, which may be given as a number.
func id(what string, value any) string {
	if value == nil || isNumber(value) {
		return text(value)
	}
	return asString(what, value)
}

func manager(r *run, args []any) (any, error) {
	user := id("the argument of manager()", args[0])
	if user == "" {
		return nil, nil
	}
	r.spend(lookUpSteps)
	found, err := r.scope.Manager(user)
	if found == "" {
		return nil, err
	}
	return found, err
}

func members(r *run, args []any) (any, error) {
	group := id("the argument of members()", args[0])
	if group == "" {
		return []any{}, nil
	}
	r.spend(lookUpSteps)
	found, err := r.scope.Members(group)
	return listOf(found), err
}

func toNumber(value any) any {
	if isNumber(value) {
		return value
	}
	if value == nil {
		return 0
	}
	source, ok := value.(string)
	if !ok {
		fail("%s is not a number", kind(value))
	}
	source = strings.TrimSpace(source)
	if source == "" {
		return 0
	}
	return must(values.ParseNumber(source))
}

func toBoolean(value any) bool {
	if source, ok := value.(string); ok {
		return strings.EqualFold(source, "true")
	}
	return value != nil && asBool("the value", value)
}

func toList(value any) any {
	switch v := value.(type) {
	case nil:
		return []any{}
	case string:
		list := []any{}
		for part := range strings.SplitSeq(v, ",") {
			part = strings.TrimSpace(part)
			if part != "" {
				list = append(list, part)
			}
		}
		return list
	case int, float64:
		return []any{v}
	}
	return asList("the argument of list()", value)
}

func truthy(value any) bool {
	return value != nil && value != false && value != "" && value != 0 && value != 0.0
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return value == nil || value == ""
}
