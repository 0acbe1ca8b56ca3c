package expression

import (
	"github.com/expr-lang/expr/ast"
)

// link evaluates one link of a chain such as a?.b[0]. It reports false once a
// "?." has met nil, which makes the whole chain nil.
func (r *run) link(node ast.Node) (any, bool) {
	r.spend(1)
	switch n := node.(type) {
	case *ast.MemberNode:
		if isEnvironment(n.Node) {
			return r.scope.Variable(r.key(r.eval(n.Property))), true
		}
		owner, ok := r.owner(n.Node, n.Optional)
		if !ok {
			return nil, false
		}
		key := r.eval(n.Property)
		value, found := r.member(owner, key)
		if !found {
			if list, isList := owner.([]any); isList {
				fail("there is no element %s in a list of %d", text(key), len(list))
			}
			fail("cannot read %.60q of %s; write ?. where a value may be missing", r.key(key), kind(owner))
		}
		return value, true
	case *ast.SliceNode:
		owner, ok := r.owner(n.Node, n.Optional)
		if !ok {
			return nil, false
		}
		return r.slice(owner, n), true
	case *ast.CallNode:
		method, isMethod := n.Callee.(*ast.MemberNode)
		if !isMethod {
			return r.call(n.Callee.(*ast.IdentifierNode).Value, n.Arguments), true
		}
		owner, ok := r.owner(method.Node, method.Optional)
		if !ok {
			return nil, false
		}
		return r.method(owner, method.Property.(*ast.StringNode).Value, r.evalAll(n.Arguments)), true
	}
	return r.eval(node), true
}

func (r *run) owner(node ast.Node, optional bool) (any, bool) {
	owner, ok := r.link(node)
	return owner, ok && (owner != nil || !optional)
}

// member reads an object's member, nil if it has none, or a list's element,
// counted from the end if the index is negative.
func (r *run) member(owner, key any) (any, bool) {
	switch owner := owner.(type) {
	case map[string]any:
		return owner[r.key(key)], true
	case []any:
		index := asInt("an index", key)
		if index < 0 {
			index += len(owner)
		}
		if index >= 0 && index < len(owner) {
			return owner[index], true
		}
	}
	return nil, false
}

func (r *run) slice(owner any, n *ast.SliceNode) any {
	if whole, ok := owner.(string); ok {
		r.spend(len(whole) / 4)
		characters := []rune(whole)
		from, to := r.bounds(n, len(characters))
		return string(characters[from:to])
	}
	list := asList("what is sliced", owner)
	from, to := r.bounds(n, len(list))
	return list[from:to]
}

func (r *run) bounds(n *ast.SliceNode, length int) (from, to int) {
	bound := func(node ast.Node, absent int) int {
		if node == nil {
			return absent
		}
		index := asInt("an index", r.eval(node))
		if index < 0 {
			index += length
		}
		return min(max(index, 0), length)
	}
	from, to = bound(n.From, 0), bound(n.To, length)
	return min(from, to), to
}
