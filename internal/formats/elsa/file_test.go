package elsa_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/flowledger/flowledger/internal/formats/elsa"
	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

// workflow wraps a root, which begins on line 2. It has the input In, the output Out and the variable N.
func workflow(id, root string) string {
	return `{"definitionId": "` + id +
		`", "options": {"usableAsActivity": true}, "inputs": [{"name": "In", "type": "Object"}], ` +
		`"outputs": [{"name": "Out", "type": "Object"}], "variables": [{"id": "v", "name": "N", "typeName": "Int32", ` +
		`"value": "0"}],` + "\n" + `"root": ` + root + `}`
}

func activity(kind, id string, keys ...string) string {
	return `{` + strings.Join(append(keys, fmt.Sprintf(`"type": "Elsa.%s", "id": %q, "name": %[2]q`, kind, id)),
		", ") + `}`
}

func input(name, typeName, language, text string) string {
	return fmt.Sprintf(`%q: {"typeName": %q, "expression": {"type": %q, "value": %q}}`, name, typeName, language, text)
}

func literal(name, text string) string { return input(name, "String", "Literal", text) }
func script(name, text string) string  { return input(name, "Object", "JavaScript", text) }
func say(text string) string           { return activity("WriteLine", text, literal("text", text)) }

func sequence(id string, activities ...string) string {
	return activity("Sequence", id, `"activities": [`+strings.Join(activities, ", ")+`]`)
}

// flowchart connects activities by pairs such as "a>b c:True>d".
func flowchart(pairs string, activities ...string) string {
	var connections []string
	for pair := range strings.FieldsSeq(pairs) {
		source, target, _ := strings.Cut(pair, ">")
		source, port, _ := strings.Cut(source, ":")
		connections = append(connections,
			fmt.Sprintf(`{"source": {"activity": %q, "port": %q}, "target": {"activity": %q}}`, source, port, target))
	}
	return activity("Flowchart", "chart", `"activities": [`+strings.Join(activities, ", ")+`]`,
		`"connections": [`+strings.Join(connections, ", ")+`]`)
}

func read(t testing.TB, source string) model.Draft {
	t.Helper()
	return foreigntest.Read(t, elsa.Materializer{}, source)
}

func TestAFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	plain := workflow("w", flowchart("é>b", say("é"), say("b")))
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, source := range map[string]string{
		"UTF-16": wide, "mark": "\ufeff" + plain, "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"),
		"older connections": strings.Replace(plain, `{"activity": "é", "port": ""}, "target": {"activity": "b"}`,
			`"é", "target": "b", "sourcePort": "Done"`, 1),
		"older option": strings.Replace(plain, `"options": {"usableAsActivity": true}`, `"usableAsActivity": true`, 1),
	} {
		if got := read(t, source); source == plain || !reflect.DeepEqual(got, read(t, plain)) ||
			!(elsa.Materializer{}).Recognizes([]byte(source)) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyAFileWithARootIsRecognized(t *testing.T) {
	if damaged := workflow("w", say("a")+","); !(elsa.Materializer{}).Recognizes([]byte(damaged)) {
		t.Error("an export with a trailing comma is left to another format")
	}
	for _, source := range []string{`{"nodes": [], "root": {}}`, `{"variables": {"root": {}}}`, `root: {}`, `"root"`} {
		if (elsa.Materializer{}).Recognizes([]byte(source)) {
			t.Errorf("%s is taken for Elsa's", source)
		}
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		source string
		line   int
		words  string
	}{
		{"", 1, "malformed"},
		{"null", 1, `no "root"`},
		{"{\n\"root\": {,}}", 2, "malformed"},
		{"{\n\"root\": {\"name\": \"caf\xe9\"}}", 2, "UTF-8"},
		{workflow("w", strings.Repeat("[", 1000)+strings.Repeat("]", 1000)), 2, "nest"},
	} {
		foreigntest.ExpectRefusal(t, elsa.Materializer{}, c.source, c.line, c.words)
	}
}

func FuzzAnyFileGetsAVerdict(f *testing.F) {
	for _, c := range mappings {
		f.Add([]byte(workflow("w", c.root)))
	}
	for _, c := range refusals {
		f.Add([]byte(workflow("w", c.root)))
	}
	f.Fuzz(func(t *testing.T, source []byte) { foreigntest.Survive(t, elsa.Materializer{}, source) })
}

func BenchmarkMaterialize(b *testing.B) {
	for _, size := range []int{200, 2000} {
		var pairs, activities []string
		for i := range size {
			pairs = append(pairs, fmt.Sprintf("a%d>a%d", i, i+1))
			activities = append(activities, activity("WriteLine", fmt.Sprint("a", i), script("text", "`n is ${getN()}`")))
		}
		source := []byte(workflow("w", flowchart(strings.Join(pairs[:size-1], " "), activities...)))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := (elsa.Materializer{}).Materialize(source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
