package graph

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/model"
)

// fill gives a field a value that differs from its absence.
func fill(field reflect.Value) {
	switch field.Kind() {
	case reflect.String:
		field.SetString("x")
	case reflect.Bool:
		field.SetBool(true)
	case reflect.Int:
		field.SetInt(1)
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
	case reflect.Slice:
		field.Set(reflect.MakeSlice(field.Type(), 1, 1))
	case reflect.Map:
		field.Set(reflect.MakeMap(field.Type()))
	default:
		fill(field.Field(0))
	}
}

func TestEachTypeReadsExactlyTheKeysThatItLists(t *testing.T) {
	for field := range reflect.TypeFor[model.Node]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		var written model.Node
		fill(reflect.ValueOf(&written).Elem().FieldByIndex(field.Index))
		taken := slices.Contains(strings.Fields(commonKeys+" "+watcherKeys), key)
		for name, nodeType := range nodeTypes {
			listed := slices.Contains(strings.Fields(nodeType.keys), key)
			read := !reflect.DeepEqual(nodeType.read(&written), nodeType.read(&model.Node{}))
			if inBody := key == "nodes" || key == "lines"; listed != read && !inBody {
				t.Errorf("%s, key %q: listed is %v, and read is %v", name, key, listed, read)
			}
			taken = taken || listed
		}
		if !taken {
			t.Errorf("no type takes the key %q", key)
		}
	}
}
