package deploy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func TestAPackageReadsAlikeHoweverItIsSaved(t *testing.T) {
	const want = `{"id":"hr","name":"人事 🙂","start":"1.10",` +
		`"data":{"big":9223372036854775807,"day":"2030-01-31","k":1000},` +
		`"participants":{"a":{"userIds":["007"]},"b":[{"userIds":["007"]},{"groupIds":["no"]}]}}`
	const asYAML = `name: 人事 🙂
start: 1.10
data: {big: 9223372036854775807, day: 2030-01-31, k: 1000}
participants:
  a: &bond {userIds: [007]}
  b: [*bond, {groupIds: [no]}]
`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asYAML)
	for name, source := range map[string]string{
		"YAML": asYAML, "from Windows": "\ufeff" + strings.ReplaceAll(asYAML, "\n", "\r\n"), "UTF-16": wide, "JSON": want,
		"JSON with tabs, escapes and an exponent": strings.NewReplacer("{", "{\n\t", "🙂", `\ud83d\ude42`, "1000", "1e3").
			Replace(want),
	} {
		pkg, err := File{Path: "hr/package.yaml", Source: []byte(source)}.readPackage()
		if got, _ := json.Marshal(pkg); err != nil || string(got) != want {
			t.Errorf("%s gave %s and %v", name, got, err)
		}
	}
}

func TestAWrongPackageIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		name, source string
		line         int
		words        string
	}{
		{"package.yaml", "start: a\nparticipant: {}", 2, `did you mean "participants"`},
		{"package.yaml", "start: a\nstart: b", 2, "given already"},
		{"package.yaml", "participants:\n  clerk: bo", 2, "a rule like"},
		{"package.yml", "- start: a", 1, "a package is an object"},
		{"package.json", "{\n\"start\": \"a\",\n}", 3, "extra comma"},
	} {
		verdict := Check(File{Path: c.name, Source: []byte(c.source)}, "")
		if verdict.Valid || verdict.Problems[0].Line != c.line || !strings.Contains(verdict.Problems[0].Message, c.words) {
			t.Errorf("%q gave %+v", c.source, verdict)
		}
	}
}

// calling is a file whose model calls others. A "~" marks a call that is looked up when it runs.
func calling(id string, callees ...string) File {
	nodes, lines := "- {id: s, type: start}\n", ""
	for i, callee := range callees {
		name, late := strings.CutPrefix(callee, "~")
		nodes += fmt.Sprintf("- {id: c%d, type: call, definitionId: %s%s}\n", i, name,
			map[bool]string{true: ", version: published"}[late])
		lines += fmt.Sprintf("{from: s, to: c%d},", i)
	}
	return File{Path: id + ".yaml", Source: []byte("nodes:\n" + nodes + "lines: [" + lines + "]")}
}

func TestCalleesComeFirst(t *testing.T) {
	for want, files := range map[string][]File{
		"leaf left right top": {
			calling("top", "left", "right", "elsewhere"), calling("left", "leaf"), calling("right", "~leaf"), calling("leaf"),
		},
		"callee caller": {calling("callee", "~caller"), calling("caller", "callee")},
		"twice":         {calling("twice"), calling("twice")},
	} {
		p, err := prepare(files, "")
		var got []string
		for _, definition := range calleesFirst(p.definitions) {
			got = append(got, definition.content.ID)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("got %v and %v, want %s", got, err, want)
		}
	}
}

func TestTwoFilesCannotHaveOneID(t *testing.T) {
	if _, err := prepare([]File{calling("a/leave"), calling("b/leave")}, ""); err == nil ||
		!strings.Contains(err.Error(), "also in a/leave.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestAFolderStandsForItsDefinitionsOnly(t *testing.T) {
	folder := fstest.MapFS{
		"a.YAML": {}, "b.bpmn": {}, "README.md": {}, ".git/c.json": {},
		"._a.yaml": {}, "model.schema.json": {},
	}
	if paths, err := Find(folder, "."); err != nil || !slices.Equal(paths, []string{"a.YAML", "b.bpmn"}) {
		t.Errorf("got %v and %v", paths, err)
	}
}
