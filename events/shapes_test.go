package events

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/model"
)

var update = flag.Bool("update", false, "add new types and schemas to testdata/shapes.txt")

// shapeOf writes out the keys that a type has in JSON. A type within itself is only named.
func shapeOf(t reflect.Type, within ...reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return shapeOf(t.Elem(), within...)
	case t.Kind() == reflect.Slice:
		return "[" + shapeOf(t.Elem(), within...) + "]"
	case t.Kind() == reflect.Map:
		return "{*:" + shapeOf(t.Elem(), within...) + "}"
	case t.Kind() != reflect.Struct:
		return t.Kind().String()
	case t.PkgPath() == "time" || slices.Contains(within, t):
		return t.Name()
	}
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			name = field.Name
		}
		if field.IsExported() && !field.Anonymous {
			keys = append(keys, name+":"+shapeOf(field.Type, append(within, t)...))
		}
	}
	slices.Sort(keys)
	return "{" + strings.Join(keys, ",") + "}"
}

func TestAStoredShapeChangesOnlyWithItsNumber(t *testing.T) {
	const file = "testdata/shapes.txt"
	current := map[string]string{fmt.Sprint("model/", 1+len(modelVersions)): shapeOf(reflect.TypeFor[model.Model]())}
	for name, known := range factTypes {
		current[fmt.Sprint(name, "/", SchemaOf(name))] = shapeOf(reflect.TypeOf(known.empty()))
	}
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(string(text)))
	for _, line := range lines {
		numbered, held, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name, _, _ := strings.Cut(numbered, "/"); name != "model" && !slices.Contains(Types(), name) {
			t.Errorf("%s is gone, and logs still hold it", name)
		}
		if shape, written := current[numbered]; written && shape != held {
			t.Errorf("%s has changed; give it a new number in upcast.go\nwas %s\nnow %s", numbered, held, shape)
		}
		delete(current, numbered)
	}
	for numbered, shape := range current {
		lines = append(lines, numbered+" "+shape+"\n")
		if !*update {
			t.Errorf("%s is new; run with -update", numbered)
		}
	}
	if *update && !t.Failed() {
		slices.Sort(lines)
		if err := os.WriteFile(file, []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
