package translate

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTheCatalogueMatchesThePhrasesInUse(t *testing.T) {
	used := map[Phrase]bool{}
	for _, use := range usesUnder(t, "../../..") {
		used[use.phrase] = true
		if !use.phrase.Known() {
			t.Errorf("%s: no file in chinese has %q", use.file, use.phrase)
		}
		if want := len(placeholders(string(use.phrase))); use.counted && use.arguments != want {
			t.Errorf("%s: %q takes %d arguments, and is given %d", use.file, use.phrase, want, use.arguments)
		}
	}
	for phrase, translation := range chinese() {
		if !used[phrase] {
			t.Errorf("nothing uses %q", phrase)
		}
		if !slices.Equal(placeholders(string(phrase)), placeholders(translation)) {
			t.Errorf("%q and %q take different arguments", phrase, translation)
		}
	}
}

var placeholder = regexp.MustCompile(`%(?:\[(\d)\])?([.\d]*.?)`)

// placeholders lists a format's verbs by argument, such as 1s and 2d.
func placeholders(format string) (verbs []string) {
	next := 1
	for _, found := range placeholder.FindAllStringSubmatch(format, -1) {
		if found[1] != "" {
			next, _ = strconv.Atoi(found[1])
		}
		verbs = append(verbs, strconv.Itoa(next)+found[2])
		next++
	}
	slices.Sort(verbs)
	return verbs
}

// use is one place where a phrase is written.
type use struct {
	phrase Phrase
	file   string
	// counted is set where the phrase's arguments follow it in one call.
	counted   bool
	arguments int
}

var inTemplate = regexp.MustCompile(`(?:\{\{-?|\()\s*t ("(?:[^"\\]|\\.)*")`)

// usesUnder reads every template, and every package that imports this one.
func usesUnder(t *testing.T, root string) (uses []use) {
	packages := map[string]bool{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		isTemplate := filepath.Base(filepath.Dir(path)) == "templates"
		if err != nil || entry.IsDir() || !isTemplate && !isCode(path) {
			return err
		}
		source, err := os.ReadFile(path)
		if isTemplate {
			for _, found := range inTemplate.FindAllSubmatch(source, -1) {
				uses = append(uses, use{phrase: unquote(string(found[1])), file: path})
			}
		} else if bytes.Contains(source, []byte(`/internal/text/translate"`)) {
			packages[filepath.Dir(path)] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for folder := range packages {
		uses = append(uses, usesInPackage(t, folder)...)
	}
	return uses
}

func isCode(path string) bool {
	return strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
}

func unquote(literal string) Phrase {
	text, _ := strconv.Unquote(literal)
	return Phrase(text)
}

// parameter is where a function takes its phrase, and whether the phrase's arguments follow.
type parameter struct {
	index    int
	variadic bool
}

func usesInPackage(t *testing.T, folder string) (uses []use) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	files := map[string]*ast.File{}
	takers := map[string]parameter{"Say": {variadic: true}, "Phrase": {}, "phrase": {}}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !isCode(path) }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = file
		addPhraseTakers(takers, file)
	}
	for path, file := range files {
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			name := types.ExprString(call.Fun)
			taker, takes := takers[name[strings.LastIndex(name, ".")+1:]]
			if !takes || taker.index >= len(call.Args) {
				continue
			}
			if literal, ok := call.Args[taker.index].(*ast.BasicLit); ok && unquote(literal.Value) != "" {
				uses = append(uses, use{unquote(literal.Value), path, taker.variadic, len(call.Args) - taker.index - 1})
			}
		}
	}
	return uses
}

// addPhraseTakers notes the file's functions that have a phrase among their parameters.
func addPhraseTakers(takers map[string]parameter, file *ast.File) {
	for _, declaration := range file.Decls {
		function, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction {
			continue
		}
		fields, index := function.Type.Params.List, 0
		for _, field := range fields {
			if kind := types.ExprString(field.Type); kind == "phrase" || kind == "translate.Phrase" {
				_, variadic := fields[len(fields)-1].Type.(*ast.Ellipsis)
				takers[function.Name.Name] = parameter{index, variadic}
			}
			index += len(field.Names)
		}
	}
}
