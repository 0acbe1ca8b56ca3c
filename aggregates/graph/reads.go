package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// reads names the variables that an expression reads. One that does not compile reads none.
func (g *Graph) reads(source model.Expression) []string {
	program, err := g.program(source)
	if err != nil {
		return nil
	}
	return program.Reads()
}

// Derivation is what a value is made from.
type Derivation struct {
	// Names are the variables that it reads, among which may be [expression.AnyVariable].
	Names []string
	// AsIs means that it is the value of the one variable, unchanged.
	AsIs bool
	// text is that of its expressions.
	text string
}

// Copy is the derivation of a variable that is passed on under its own name.
func Copy(name string) Derivation { return Derivation{Names: []string{name}, AsIs: true} }

// Derivation follows an expression at a node, which may be nil, back through the locals of the scopes and
// repetitions around it.
func (g *Graph) Derivation(n *Node, source model.Expression) Derivation {
	d := Derivation{Names: slices.Clone(g.reads(source)), text: string(source)}
	d.AsIs = len(d.Names) == 1 && d.Names[0] == strings.TrimSpace(d.text)
	return g.throughLocals(n, d)
}

// LocalDerivation is that of a variable as a node sees it, which may be a local.
func (g *Graph) LocalDerivation(n *Node, name string) Derivation {
	return g.throughLocals(n, Copy(name))
}

func (g *Graph) throughLocals(n *Node, d Derivation) Derivation {
	follow := func(local string, from model.Expression) {
		if d.Reads(local) && from != "" {
			d.Names, d.AsIs, d.text = append(d.Names, g.reads(from)...), false, d.text+" "+string(from)
		}
	}
	for around := n; around != nil; around = around.Parent {
		if scope, isScope := around.Spec.(*Scope); isScope && around != n {
			for _, local := range slices.Sorted(maps.Keys(scope.Locals)) {
				follow(local, scope.Locals[local])
			}
		}
		if around.Each != nil {
			follow(around.Each.As, around.Each.Over)
		}
	}
	return d
}

// Reads reports whether the value may be made from a variable.
func (d Derivation) Reads(name string) bool {
	return slices.Contains(d.Names, name) || slices.Contains(d.Names, expression.AnyVariable)
}

// Mentions reports whether its expressions have a word in them, such as the name of a column.
func (d Derivation) Mentions(word string) bool { return strings.Contains(d.text, word) }
