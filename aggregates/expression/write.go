package expression

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/parser/utils"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

var keywords = []string{
	"true", "false", "nil", "not", "in", "or", "and", "matches", "contains", "startsWith", "endsWith", "let", "if",
	"else", environment,
}

// Reference is an expression that reads the variable, whatever its name.
func Reference(name string) model.Expression {
	if utils.IsValidIdentifier(name) && !slices.Contains(keywords, name) {
		return model.Expression(name)
	}
	return model.Expression(environment + "[" + strconv.Quote(name) + "]")
}

// Literal is an expression that gives the value. For one that no variable
// could hold, it is an expression that does not compile and shows why.
func Literal(value any) model.Expression {
	canonical, err := values.NormalizeValue(value)
	if err != nil {
		return model.Expression("invalid(" + strconv.Quote(err.Error()) + ")")
	}
	return model.Expression(write(canonical))
}

func write(value any) string {
	var parts []string
	switch v := value.(type) {
	case nil:
		return "nil"
	case string:
		return strconv.Quote(v)
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case []any:
		for _, element := range v {
			parts = append(parts, write(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, strconv.Quote(key)+": "+write(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if value == math.MinInt {
		// The parser reads the digits before the sign, and they do not fit.
		return "(-9223372036854775807 - 1)"
	}
	return values.Text(value)
}
