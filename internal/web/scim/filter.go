package scim

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	filter "github.com/scim2/filter-parser/v2"

	"github.com/flowledger/flowledger/aggregates/values"
)

// maxFilterBytes bounds a filter or a path, and maxFilterDepth its brackets, which the parser follows by recursion.
const (
	maxFilterBytes = 4 << 10
	maxFilterDepth = 64
)

// leaf names a simple attribute in lower case and without its schema, such as "name.givenname".
type leaf string

// leafOf takes a complex attribute that is named alone for its value, as Entra ID does.
func leafOf(name, sub string) leaf {
	name = strings.ToLower(name)
	if sub == "" && slices.Contains([]string{"emails", "manager", "members", "groups"}, name) {
		sub = "value"
	}
	if sub == "" {
		return leaf(name)
	}
	return leaf(name + "." + strings.ToLower(sub))
}

// valuesOf gives what a resource has for a leaf.
type valuesOf func(leaf) []string

// condition is a filter that has been read.
type condition struct {
	holds func(valuesOf) bool
	// leaves are those that it asks about, and needs the values that some of them must have.
	leaves []leaf
	needs  map[leaf]string
}

// trailingSubAttribute is Entra ID's `emails[type eq "work"].value eq "x"`, which the standard allows only in a path.
var trailingSubAttribute = regexp.MustCompile(`(\w+\[[^\]]*)\]\.(\w+ \w\w "(?:[^"\\]|\\.)*")`)

func isTooComplex(text string) bool {
	return len(text) > maxFilterBytes || strings.Count(text, "(") > maxFilterDepth
}

func parseFilter(text string) (*condition, error) {
	if text == "" {
		return &condition{holds: func(valuesOf) bool { return true }}, nil
	}
	if isTooComplex(text) {
		return nil, invalidFilter.Errorf("the filter is too long; ask for less at once")
	}
	expression, err := filter.ParseFilterNumber([]byte(trailingSubAttribute.ReplaceAllString(text, "$1 and $2]")))
	if err != nil {
		return nil, invalidFilter.Errorf(`the filter %.200q cannot be read; write one like userName eq "ana"`, text)
	}
	return newCondition(expression, ""), nil
}

// newCondition takes the names in an expression as those of an attribute's parts, if one is given.
func newCondition(expression filter.Expression, within string) *condition {
	c := &condition{needs: map[leaf]string{}}
	c.holds = c.compile(expression, within, true)
	return c
}

func (c *condition) compile(expression filter.Expression, within string, needed bool) func(valuesOf) bool {
	switch e := expression.(type) {
	case *filter.LogicalExpression:
		both := strings.EqualFold(string(e.Operator), string(filter.AND))
		left, right := c.compile(e.Left, within, needed && both), c.compile(e.Right, within, needed && both)
		if both {
			return func(of valuesOf) bool { return left(of) && right(of) }
		}
		return func(of valuesOf) bool { return left(of) || right(of) }
	case *filter.NotExpression:
		inner := c.compile(e.Expression, within, false)
		return func(of valuesOf) bool { return !inner(of) }
	case *filter.ValuePath:
		return c.compile(e.ValueFilter, e.AttributePath.AttributeName, needed)
	case *filter.AttributeExpression:
		name := leafOf(e.AttributePath.AttributeName, e.AttributePath.SubAttributeName())
		if within != "" {
			name = leafOf(within, e.AttributePath.AttributeName)
		}
		operator, operand := filter.CompareOperator(strings.ToLower(string(e.Operator))), values.Text(e.CompareValue)
		// The parser leaves a string's escapes as they are, and has checked them.
		_ = json.Unmarshal([]byte(`"`+operand+`"`), &operand)
		c.leaves = append(c.leaves, name)
		if needed && operator == filter.EQ && operand != "" {
			c.needs[name] = operand
		}
		return comparison(name, operator, operand)
	}
	return func(valuesOf) bool { return false }
}

var caseExact = []leaf{"id", "externalid", "manager.value", "members.value", "groups.value"}

func comparison(name leaf, operator filter.CompareOperator, operand string) func(valuesOf) bool {
	fold := strings.ToLower
	if slices.Contains(caseExact, name) {
		fold = func(text string) string { return text }
	}
	operand = fold(operand)
	return func(of valuesOf) bool {
		found := of(name)
		if len(found) == 0 {
			found = []string{""}
		}
		return slices.ContainsFunc(found, func(value string) bool { return compare(fold(value), operator, operand) })
	}
}

func compare(value string, operator filter.CompareOperator, operand string) bool {
	switch operator {
	case filter.EQ:
		return value == operand
	case filter.NE:
		return value != operand
	case filter.CO:
		return strings.Contains(value, operand)
	case filter.SW:
		return strings.HasPrefix(value, operand)
	case filter.EW:
		return strings.HasSuffix(value, operand)
	case filter.GT:
		return value > operand
	case filter.GE:
		return value >= operand
	case filter.LT:
		return value != "" && value < operand
	case filter.LE:
		return value != "" && value <= operand
	}
	return value != ""
}
