package expression

import (
	"errors"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
)

// maxParts bounds the walk: the parser shares subtrees, as in "a < b < c", so
// a short text can stand for a huge tree.
const maxParts = 20_000

// checker finds what is wrong whatever the variables hold.
type checker struct {
	parts int
	// bound holds the names that let has given around the node in hand, and reads the variables met so far.
	bound, reads []string
}

func (c *checker) check(nodes ...ast.Node) {
	for _, node := range nodes {
		c.parts++
		if c.parts > maxParts {
			fail("the expression has too many parts; split it over several variables")
		}
		c.checkOne(node)
	}
}

func (c *checker) checkOne(node ast.Node) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value == environment {
			fail(`%s stands only before a name, as in %[1]s["first name"]`, environment)
		}
		if !slices.Contains(c.bound, n.Value) {
			c.reads = append(c.reads, n.Value)
		}
	case *ast.BytesNode:
		fail("byte strings are not supported; leave out the b")
	case *ast.PointerNode:
		if n.Name != "" && n.Name != "index" && n.Name != "acc" {
			fail("#%s is unknown; write #, #index or #acc", n.Name)
		}
	case *ast.UnaryNode:
		c.check(n.Node)
	case *ast.BinaryNode:
		c.check(n.Left, n.Right)
		checkOperands(n)
	case *ast.ChainNode:
		c.check(n.Node)
	case *ast.MemberNode:
		if !isEnvironment(n.Node) {
			c.check(n.Node)
		} else {
			c.readNamed(n.Property)
		}
		c.check(n.Property)
	case *ast.SliceNode:
		c.check(n.Node, n.From, n.To)
	case *ast.CallNode:
		if member, ok := n.Callee.(*ast.MemberNode); ok {
			checkMethod(member, len(n.Arguments))
			c.check(member.Node)
		} else {
			called := n.Callee.(*ast.IdentifierNode).Value
			checkCall(called, len(n.Arguments))
			if called == variableFunction {
				c.readNamed(n.Arguments[0])
			}
		}
		c.check(n.Arguments...)
	case *ast.BuiltinNode:
		if !takesPredicate(n.Name) {
			checkCall(n.Name, len(n.Arguments))
		}
		c.check(n.Arguments...)
	case *ast.PredicateNode:
		c.check(n.Node)
	case *ast.ConditionalNode:
		c.check(n.Cond, n.Exp1, n.Exp2)
	case *ast.VariableDeclaratorNode:
		c.check(n.Value)
		c.bound = append(c.bound, n.Name)
		c.check(n.Expr)
		c.bound = c.bound[:len(c.bound)-1]
	case *ast.SequenceNode:
		c.check(n.Nodes...)
	case *ast.ArrayNode:
		c.check(n.Nodes...)
	case *ast.MapNode:
		c.check(n.Pairs...)
	case *ast.PairNode:
		c.check(n.Key, n.Value)
	}
}

// readNamed notes the variable whose name a node gives.
func (c *checker) readNamed(node ast.Node) {
	if name, fixed := node.(*ast.StringNode); fixed {
		c.reads = append(c.reads, name.Value)
	} else {
		c.reads = append(c.reads, AnyVariable)
	}
}

func checkCall(name string, given int) {
	if name == "now" {
		fail("now() is not available, since expressions read no clock; " +
			`give a duration like "PT4H", or pass the time in as a variable`)
	}
	f, ok := findFunction(name)
	if !ok {
		fail("there is no function %.60s()", name)
	}
	if given >= f.min && given <= f.max {
		return
	}
	wanted := strconv.Itoa(f.min)
	if f.max == many {
		wanted += " or more"
	} else if f.max > f.min {
		wanted += " to " + strconv.Itoa(f.max)
	}
	fail("%s() takes %s argument(s), not %d", name, wanted, given)
}

func checkMethod(member *ast.MemberNode, given int) {
	name := member.Property.(*ast.StringNode).Value
	wanted, ok := methods[name]
	if !ok {
		fail("there is no method .%.60s(); only times and durations have methods, so use a function such as len(x)", name)
	}
	if given != wanted {
		fail(".%s() takes %d argument(s), not %d", name, wanted, given)
	}
}

func checkOperands(n *ast.BinaryNode) {
	right, fixed := literal(n.Right)
	if pattern, ok := right.(string); ok && n.Operator == "matches" && parseWork(pattern) <= maxCheckWork {
		checkedSize(pattern)
	}
	if left, ok := literal(n.Left); ok && fixed && isArithmetic(n.Operator) {
		trial := run{limit: MaxWork}
		if _, err := trial.arithmetic(n.Operator, left, right); errors.Is(err, errMismatch) {
			fail("%w", err)
		}
	}
}

func literal(node ast.Node) (any, bool) {
	switch n := node.(type) {
	case *ast.NilNode:
		return nil, true
	case *ast.BoolNode:
		return n.Value, true
	case *ast.IntegerNode:
		return n.Value, true
	case *ast.FloatNode:
		return n.Value, true
	case *ast.StringNode:
		return n.Value, true
	}
	return nil, false
}
