package retell

import (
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

	"github.com/flowledger/flowledger/internal/text/translate"
)

const root = "../../.."

// In these folders any text of several words may reach a page, unless testdata/unshown.txt lists it.
var speaking = regexp.MustCompile(`^(aggregates|commands|queries|model|internal/core|internal/outside/(mail|webhook)|` +
	`internal/formats/(bpmn|elsa|foreign|native|sheet|formats\.go))`)

// In these, refusals may.
var refusing = regexp.MustCompile(
	`^(projections|subscribers|internal/(design|engine|stores|web/(console|gate|transfer)))`,
)

func TestEveryMessageHasItsChinese(t *testing.T) {
	t.Parallel()
	source := readSource(t)
	chinese := readWordings("chinese/*.json")
	listed, err := os.ReadFile("testdata/unshown.txt")
	if err != nil {
		t.Fatal(err)
	}
	unshown := strings.Split(strings.TrimSpace(string(listed)), "\n")
	for _, message := range source.messages {
		known := chinese[message.format] != "" || translate.Phrase(message.format).Known()
		if !known && !slices.Contains(unshown, message.format) {
			t.Errorf("%s: no file in chinese has %q", message.file, message.format)
		}
	}
	for format := range chinese {
		if !source.texts[format] {
			t.Errorf("nothing uses %q", format)
		}
	}
	for _, text := range unshown {
		if !source.texts[text] {
			t.Errorf("nothing uses %q, of unshown.txt", text)
		}
	}
}

func TestWordingsNameOnlyArgumentsThatThereAre(t *testing.T) {
	t.Parallel()
	chinese := readWordings("chinese/*.json")
	for source := range readWordings("english.json") {
		if chinese[source] == "" {
			t.Errorf("only the English has %q", source)
		}
	}
	kinds := []Kind{"", Person, Workflow, Department, Duration, Step, Line}
	for _, f := range formats() {
		for _, found := range placeholder.FindAllStringSubmatch(f.english+f.chinese, -1) {
			number, _ := strconv.Atoi(found[1])
			if number < 1 || number > len(f.verbs) || !slices.Contains(kinds, Kind(found[2])) {
				t.Errorf("%q cannot have %s", f.literals, found[0])
			}
		}
		for _, found := range placeholder.FindAllString(f.english, -1) {
			if !strings.Contains(f.chinese, found) {
				t.Errorf("%q lacks %s of %q", f.chinese, found, f.english)
			}
		}
	}
}

type message struct{ format, file string }

type source struct {
	messages []message
	// texts are all the source's, single words too, as formats.
	texts map[string]bool
}

func readSource(t *testing.T) source {
	s := source{texts: map[string]bool{}}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		isCode := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && !strings.Contains(path, "test/")
		if err != nil || !isCode {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.SkipObjectResolution)
		if err == nil {
			s.add(path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var (
	severalWords = regexp.MustCompile(`[A-Za-z]{2}[,:;]? | [A-Za-z]{2}`)
	silentCall   = regexp.MustCompile(`^(panic|regexp\.MustCompile|strings\.(Fields|Has\w+|Cut\w*|Trim\w+))$|[lL]ogger\.`)
	refusingCall = regexp.MustCompile(`^api\.\w+\.Errorf$`)
)

func (s *source) add(path string, file *ast.File) {
	// joined are the literals and sums that have been read as part of a longer sum.
	joined := map[ast.Node]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if call, isCall := node.(*ast.CallExpr); isCall {
			name := types.ExprString(call.Fun)
			if refusing.MatchString(path) && refusingCall.MatchString(name) {
				s.addMessage(path, call.Args[0])
			}
			return !silentCall.MatchString(name)
		}
		expression, _ := node.(ast.Expr)
		format, isText := formatOf(expression)
		if sum, isSum := node.(*ast.BinaryExpr); isSum && isText {
			joined[sum.X], joined[sum.Y] = true, true
		}
		if isText && !joined[node] {
			s.texts[whole(format)] = true
			if speaking.MatchString(path) {
				s.addMessage(path, expression)
			}
		}
		_, isField := node.(*ast.Field) // Its tag is no text.
		return !isField
	})
}

func (s *source) addMessage(path string, expression ast.Expr) {
	if format, _ := formatOf(expression); severalWords.MatchString(format) {
		s.messages = append(s.messages, message{whole(format), path})
	}
}

// formatOf reads a literal, or a sum that has one, as a format.
func formatOf(expression ast.Expr) (format string, isText bool) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return text, e.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftIsText := formatOf(e.X)
		right, rightIsText := formatOf(e.Y)
		if e.Op == token.ADD && (leftIsText || rightIsText) {
			return left + right, true
		}
	}
	return "%s", false
}

// whole gives a fragment the texts that it is put after or before.
func whole(format string) string {
	if strings.IndexAny(format, " .,;") == 0 && !strings.HasPrefix(format, ".%") {
		format = "%s" + format
	}
	if strings.HasSuffix(format, " ") {
		format += "%s"
	}
	return format
}
