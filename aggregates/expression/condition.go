package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/flowledger/flowledger/model"
)

// Condition is an expression of the plain kind that can be built by choosing from lists, and said in words.
type Condition struct {
	// Any means that one comparison is enough. Otherwise all must hold.
	Any         bool
	Comparisons []Comparison
}

// Comparison sets a variable against a text, a number or a boolean.
type Comparison struct {
	Name     string
	Operator Operator
	// Value is nil for IsEmpty and IsFilled.
	Value any
	// MayBeUnset counts a variable without a value as zero or empty, where that would be an error.
	MayBeUnset bool
}

// Operator is how a Comparison compares.
type Operator string

// The operators. Has is for a list, and Contains for a text.
const (
	Equals   Operator = "=="
	Differs  Operator = "!="
	Over     Operator = ">"
	AtLeast  Operator = ">="
	Under    Operator = "<"
	AtMost   Operator = "<="
	Contains Operator = "contains"
	Has      Operator = "has"
	IsEmpty  Operator = "empty"
	IsFilled Operator = "filled"
)

// TakesValue reports whether the operator has two sides.
func (o Operator) TakesValue() bool { return o != IsEmpty && o != IsFilled }

// Expression writes the condition. With no comparison it is empty.
func (c Condition) Expression() model.Expression {
	var parts []string
	for _, comparison := range c.Comparisons {
		parts = append(parts, comparison.source())
	}
	if c.Any {
		return model.Expression(strings.Join(parts, " || "))
	}
	return model.Expression(strings.Join(parts, " && "))
}

func (c Comparison) source() string {
	variable, value := string(Reference(c.Name)), string(Literal(c.Value))
	guarded := func(nothing string) string {
		if c.MayBeUnset {
			return "(" + variable + " ?? " + nothing + ")"
		}
		return variable
	}
	switch _, isText := c.Value.(string); {
	case c.Operator == IsEmpty:
		return "isEmpty(" + variable + ")"
	case c.Operator == IsFilled:
		return "!isEmpty(" + variable + ")"
	case c.Operator == Has:
		return value + " in " + guarded("[]")
	case c.Operator == Equals, c.Operator == Differs:
		return variable + " " + string(c.Operator) + " " + value
	case isText:
		return guarded(`""`) + " " + string(c.Operator) + " " + value
	}
	return guarded("0") + " " + string(c.Operator) + " " + value
}

// ReadCondition undoes [Condition.Expression]. It reports false for an expression of any other kind.
func ReadCondition(source model.Expression) (condition Condition, isPlain bool) {
	program, err := Compile(source)
	if err != nil {
		return Condition{}, false
	}
	parts := operands(program.root, "&&", "and")
	if len(parts) == 1 {
		parts = operands(program.root, "||", "or")
		condition.Any = len(parts) > 1
	}
	for _, part := range parts {
		comparison, ok := readComparison(part)
		if !ok {
			return Condition{}, false
		}
		condition.Comparisons = append(condition.Comparisons, comparison)
	}
	return condition, true
}

func operands(node ast.Node, operators ...string) []ast.Node {
	if n, ok := node.(*ast.BinaryNode); ok && slices.Contains(operators, n.Operator) {
		return append(operands(n.Left, operators...), operands(n.Right, operators...)...)
	}
	return []ast.Node{node}
}

func readComparison(node ast.Node) (Comparison, bool) {
	switch n := node.(type) {
	case *ast.BinaryNode:
		return readSides(n)
	case *ast.CallNode:
		if callee, _ := variableOf(n.Callee); callee == "isEmpty" && len(n.Arguments) == 1 {
			name, ok := variableOf(n.Arguments[0])
			return Comparison{Name: name, Operator: IsEmpty}, ok
		}
	case *ast.UnaryNode:
		inner, ok := readComparison(n.Node)
		isNot := n.Operator == "!" || n.Operator == "not"
		return Comparison{Name: inner.Name, Operator: IsFilled}, ok && isNot && inner.Operator == IsEmpty
	}
	name, ok := variableOf(node)
	return Comparison{Name: name, Operator: Equals, Value: true}, ok
}

func readSides(n *ast.BinaryNode) (Comparison, bool) {
	c, variable, value := Comparison{Operator: Operator(n.Operator)}, n.Left, n.Right
	switch c.Operator {
	case "in":
		c.Operator, variable, value = Has, n.Right, n.Left
	case Equals, Differs, Over, AtLeast, Under, AtMost, Contains:
	default:
		return c, false
	}
	guard, isGuard := variable.(*ast.BinaryNode)
	if isGuard && guard.Operator == "??" && c.Operator != Equals && c.Operator != Differs &&
		slices.Contains([]string{"0", `""`, "[]"}, guard.Right.String()) {
		variable, c.MayBeUnset = guard.Left, true
	}
	name, isVariable := variableOf(variable)
	c.Name, c.Value = name, constantOf(value)
	return c, isVariable && c.Value != nil
}

func variableOf(node ast.Node) (name string, isOne bool) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value, !isEnvironment(n)
	case *ast.MemberNode:
		if property, ok := n.Property.(*ast.StringNode); ok && isEnvironment(n.Node) {
			return property.Value, true
		}
	}
	return "", false
}

// constantOf is nil for anything but a text, a number or a boolean.
func constantOf(node ast.Node) any {
	switch n := node.(type) {
	case *ast.StringNode:
		return n.Value
	case *ast.IntegerNode:
		return n.Value
	case *ast.FloatNode:
		return n.Value
	case *ast.BoolNode:
		return n.Value
	case *ast.UnaryNode:
		if whole, ok := n.Node.(*ast.IntegerNode); ok && n.Operator == "-" {
			return -whole.Value
		}
		if fraction, ok := n.Node.(*ast.FloatNode); ok && n.Operator == "-" {
			return -fraction.Value
		}
	}
	return nil
}
