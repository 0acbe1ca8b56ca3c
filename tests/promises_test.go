package tests_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/promisetest"
)

// TestExportedNamesStayAsTheyAre fails when a released name is removed or changed, and when a new one is not on the
// list yet.
func TestExportedNamesStayAsTheyAre(t *testing.T) {
	var now []string
	for _, dir := range []string{".", "api", "client", "flow", "flowledgertest", "model"} {
		for _, source := range Must(filepath.Glob(filepath.Join("..", dir, "*.go"))) {
			if !strings.HasSuffix(source, "_test.go") {
				now = append(now, exportedIn(Must(parser.ParseFile(token.NewFileSet(), source, nil, 0)))...)
			}
		}
	}
	slices.Sort(now)
	promisetest.Hold(t, "testdata/exported.txt", now)
}

// exportedIn gives a line for each exported function, method, type, field and constant.
func exportedIn(file *ast.File) (lines []string) {
	add := func(format string, args ...any) {
		lines = append(lines, file.Name.Name+"."+fmt.Sprintf(format, args...))
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if n.Recv != nil {
				receiver = strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*") + "."
			}
			if n.Name.IsExported() && ast.IsExported(receiver+n.Name.Name) {
				add("%s%s %s", receiver, n.Name, typeOf(n.Type))
			}
			return false
		case *ast.ValueSpec:
			for i, name := range n.Names {
				if name.IsExported() {
					add("%s = %s", name, types.ExprString(n.Values[i]))
				}
			}
		case *ast.TypeSpec:
			exportedOfType(n, add)
		}
		return true
	})
	return lines
}

func exportedOfType(spec *ast.TypeSpec, add func(string, ...any)) {
	owner := spec.Name.Name
	var members *ast.FieldList
	switch shape := spec.Type.(type) {
	case *ast.StructType:
		members = shape.Fields
	case *ast.InterfaceType:
		// The unexported interfaces of package api are the parts of Service.
		members = shape.Methods
		if !spec.Name.IsExported() {
			owner = "Service"
		}
	}
	if !ast.IsExported(owner) {
		return
	} else if members == nil {
		add("%s %s", owner, typeOf(spec.Type))
		return
	}
	for _, member := range members.List {
		tag := ""
		if member.Tag != nil {
			tag = " " + strings.NewReplacer(",omitempty", "", ",omitzero", "").Replace(member.Tag.Value)
		}
		for _, name := range member.Names {
			if name.IsExported() {
				add("%s.%s %s%s", owner, name, typeOf(member.Type), tag)
			}
		}
		if embedded := typeOf(member.Type); member.Names == nil && ast.IsExported(embedded) {
			add("%s embeds %s", owner, embedded)
		}
	}
}

// typeOf leaves out the names of parameters, which may change.
func typeOf(expression ast.Expr) string {
	signature, isFunc := expression.(*ast.FuncType)
	if !isFunc {
		return types.ExprString(expression)
	}
	list := func(fields *ast.FieldList) (all []string) {
		for i := 0; fields != nil && i < len(fields.List); i++ {
			all = append(all, slices.Repeat([]string{typeOf(fields.List[i].Type)}, max(1, len(fields.List[i].Names)))...)
		}
		return all
	}
	return fmt.Sprintf("func(%s) (%s)", strings.Join(list(signature.Params), ", "),
		strings.Join(list(signature.Results), ", "))
}
