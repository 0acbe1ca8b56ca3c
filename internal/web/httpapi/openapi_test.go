package httpapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/testsupport/promisetest"
)

type schemaText struct {
	Ref        string                `json:"$ref"`
	Type       json.RawMessage       `json:"type"`
	Items      *schemaText           `json:"items"`
	OneOf      []schemaText          `json:"oneOf"`
	Properties map[string]schemaText `json:"properties"`
}

func (s schemaText) String() string {
	switch {
	case s.Ref != "":
		return s.Ref[strings.LastIndex(s.Ref, "/")+1:]
	case s.Items != nil:
		return "[]" + s.Items.String()
	case s.OneOf != nil:
		return fmt.Sprint(s.OneOf)
	}
	return strings.ReplaceAll(string(s.Type), `"`, "")
}

type contentText struct {
	Content map[string]struct{ Schema schemaText }
}

func (c contentText) String() (text string) {
	for _, media := range slices.Sorted(maps.Keys(c.Content)) {
		text += strings.TrimRight(" "+media+" "+c.Content[media].Schema.String(), " ")
	}
	return text
}

func TestRoutesAndFieldsAreAsPromised(t *testing.T) {
	body := serve(t, &stub{}, Options{}, nil).ask("GET /openapi.json", "").body
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Parameters  []struct{ Name, In string }
			RequestBody contentText
			Responses   map[string]contentText
		}
		Components struct{ Schemas map[string]schemaText }
	}
	if err := json.Unmarshal([]byte(body), &document); err != nil {
		t.Fatal(err)
	}
	for _, ref := range regexp.MustCompile(`#/components/schemas/(\w+)`).FindAllStringSubmatch(body, -1) {
		if _, ok := document.Components.Schemas[ref[1]]; !ok {
			t.Errorf("%s leads nowhere", ref[0])
		}
	}
	var lines []string
	for path, operations := range document.Paths {
		for method, operation := range operations {
			route := path + " " + strings.ToUpper(method)
			delete(operation.Responses, "default")
			for status, response := range operation.Responses {
				lines = append(lines,
					fmt.Sprintf("%s %s%s -> %s%s", route, operation.OperationID, operation.RequestBody, status, response))
			}
			for _, parameter := range operation.Parameters {
				if parameter.In == "query" {
					lines = append(lines, route+" ?"+parameter.Name)
				}
			}
		}
	}
	for name, schema := range document.Components.Schemas {
		for field, property := range schema.Properties {
			lines = append(lines, strings.TrimSpace(name+"."+field+" "+property.String()))
		}
	}
	slices.Sort(lines)
	promisetest.Hold(t, "testdata/routes.txt", lines)
}

func TestTheManualListsEveryRoute(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range routes() {
		if !strings.Contains(string(manual), "`"+r.method+" "+r.path+"`") {
			t.Errorf("docs/api.md lacks %s %s", r.method, r.path)
		}
	}
}

// discard is a ResponseWriter that costs nothing.
type discard struct{ header http.Header }

func (d discard) Header() http.Header            { return d.header }
func (discard) SetReadDeadline(time.Time) error  { return nil }
func (discard) SetWriteDeadline(time.Time) error { return nil }
func (discard) WriteHeader(int)                  {}
func (discard) Write(p []byte) (int, error)      { return len(p), nil }

// BenchmarkStart is what this package adds to a start, without a network or an engine.
func BenchmarkStart(b *testing.B) {
	const body = `{"definitionId":"leave","variables":{"days":3,"reason":"a wedding"}}`
	handler, reader := New(&stub{}, Options{}), strings.NewReader(body)
	request := httptest.NewRequest(http.MethodPost, "/v1/instances", reader)
	request.Header = http.Header{"Authorization": {"Bearer t"}, "Flowledger-User": {"lin"}}
	b.ReportAllocs()
	for b.Loop() {
		reader.Reset(body)
		handler.ServeHTTP(discard{http.Header{}}, request)
	}
}
