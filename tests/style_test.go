package tests_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

// An if may declare what it tests, as in "if err := f(); err != nil". No linter of ours tells that from an
// assignment, or any other statement, hidden there.
func TestNoConditionHidesAnAssignment(t *testing.T) {
	files := token.NewFileSet()
	check := func(node ast.Node) bool {
		var init ast.Stmt
		switch node := node.(type) {
		case *ast.IfStmt:
			init = node.Init
		case *ast.SwitchStmt:
			init = node.Init
		}
		if assignment, is := init.(*ast.AssignStmt); init != nil && (!is || assignment.Tok != token.DEFINE) {
			t.Errorf("%s: give the statement a line of its own", files.Position(init.Pos()))
		}
		return true
	}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
