package index

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// declared is a field, as all the published versions in a query's reach declare it.
type declared struct {
	// id is its name in the tables.
	id string
	// types holds those that have values which compare.
	types    []model.FieldType
	multiple bool
}

// declaration finds a field. The parameter is for the refusal.
func (s session) declaration(parameter, name, definitionID string) (declared, error) {
	field, found := declared{id: s.tenant.name(name)}, false
	within, whose := always, "any definition"
	if definitionID != "" {
		within, whose = build("f.definition = ?", s.tenant.name(definitionID)), fmt.Sprintf("%.140q", definitionID)
	}
	var kind model.FieldType
	var multiple int64
	statement := build("SELECT DISTINCT f.type, f.multiple FROM "+publishedFields+" AND f.field = ? AND ?", field.id,
		within)
	err := s.query(statement, []any{&kind, &multiple}, func() error {
		found = true
		if kind != model.TypeTable && kind != model.TypeFile && kind != model.TypeObject {
			field.types = append(field.types, cmp.Or(kind, model.TypeAny))
			field.multiple = field.multiple || multiple == 1 || kind == model.TypeArray ||
				cmp.Or(kind, model.TypeAny) == model.TypeAny
		}
		return nil
	})
	switch {
	case err != nil:
	case !found:
		err = api.InvalidRequest.Errorf("%.200s: %.80q is no input or form field of %s", parameter, name, whose)
	case len(field.types) == 0:
		err = api.InvalidRequest.Errorf("%.200s: %.80q is a table, a file or an object, and has no value to compare",
			parameter, name)
	}
	return field, err
}

const publishedFields = "{fields} f CROSS JOIN {versions} p WHERE p.definition = f.definition AND p.version = f.version"

func (d declared) has(types ...model.FieldType) bool {
	return slices.ContainsFunc(d.types, func(t model.FieldType) bool { return slices.Contains(types, t) })
}

// isLoose reports whether the field may hold any kind of value.
func (d declared) isLoose() bool { return d.has(model.TypeAny, model.TypeArray, model.TypeChoice) }

func (d declared) isNumber() bool {
	return d.isLoose() || d.has(model.TypeInteger, model.TypeNumber, model.TypeDecimal)
}

// keyRange is the keys that a parameter's value stands for. That is one, except for a date on a field of times.
type keyRange struct{ first, last []byte }

// read gives what a text stands for in each kind of value that the field may hold.
func (d declared) read(parameter, text string, zone *time.Location) (ranges []keyRange, err error) {
	add := func(value any) { ranges = append(ranges, keyRange{keyOf(value, ""), keyOf(value, "")}) }
	if number, err := values.ParseNumber(text); err == nil && d.isNumber() {
		add(number)
	}
	if (text == "true" || text == "false") && (d.isLoose() || d.has(model.TypeBoolean)) {
		add(text == "true")
	}
	if first, last, ok := parseMoment(text, zone); ok && d.has(model.TypeDateTime) {
		ranges = append(ranges, keyRange{timeKey(first), timeKey(last)})
	}
	_, notDate := time.Parse(time.DateOnly, text)
	if d.isLoose() || notDate == nil && d.has(model.TypeDate) ||
		d.has(model.TypeString, model.TypeText, model.TypeUser, model.TypeDepartment) {
		add(text)
	}
	if len(ranges) == 0 {
		return nil, api.InvalidRequest.Errorf("%.200s is %.80q, and the field is of type %s", parameter, text, d.types[0])
	}
	return ranges, nil
}

const mostFieldValues = 100

func (q *selection) requireFields(filter api.FieldFilter, definitionID string, zone *time.Location) error {
	given, err := url.ParseQuery(string(filter))
	if err != nil || strings.Count(string(filter), "&") >= mostFieldValues {
		return api.InvalidRequest.Errorf("give at most %d filters on fields, each as var.NAME=VALUE", mostFieldValues)
	}
	var names []string
	for _, parameter := range slices.Sorted(maps.Keys(given)) {
		name, isField := strings.CutPrefix(parameter, "var.")
		if !isField {
			return api.InvalidRequest.Errorf("the filter %.80q is not var.NAME, var.NAME.gte or var.NAME.lte", parameter)
		}
		// As with other parameters, an empty one is none.
		given[parameter] = slices.DeleteFunc(given[parameter], func(text string) bool { return text == "" })
		names = values.Union(names, []string{strings.TrimSuffix(strings.TrimSuffix(name, ".gte"), ".lte")})
	}
	for _, name := range names {
		field, err := q.declaration("var."+name, name, definitionID)
		if err != nil {
			return err
		}
		if err := q.requireEqual(field, "var."+name, given, zone); err != nil {
			return err
		}
		if err := q.requireWithin(field, "var."+name, given, zone); err != nil {
			return err
		}
	}
	return nil
}

func (q *selection) requireEqual(field declared, parameter string, given url.Values, zone *time.Location) error {
	var wanted []keyRange
	for _, text := range given[parameter] {
		ranges, err := field.read(parameter, text, zone)
		if err != nil {
			return err
		}
		wanted = append(wanted, ranges...)
	}
	if len(wanted) > 0 {
		q.requireValue(field, wanted)
	}
	return nil
}

// requireWithin compares a value only with bounds of its own kind.
func (q *selection) requireWithin(field declared, parameter string, given url.Values, zone *time.Location) error {
	least, most := given[parameter+".gte"], given[parameter+".lte"]
	if len(least)+len(most) == 0 {
		return nil
	}
	lower, err := field.bounds(parameter+".gte", least, zone)
	if err != nil {
		return err
	}
	upper, err := field.bounds(parameter+".lte", most, zone)
	if err != nil {
		return err
	}
	var wanted []keyRange
	for _, kind := range []byte{booleanKind, numberKind, textKind, timeKind} {
		from, to := lower[kind], upper[kind]
		if len(least) == 0 {
			from.first = []byte{kind}
		}
		if len(most) == 0 {
			to.last = []byte{kind + 1}
		}
		if from.first != nil && to.last != nil {
			wanted = append(wanted, keyRange{from.first, to.last})
		}
	}
	q.requireValue(field, wanted)
	return nil
}

// bounds gives the widest of some bounds, since any may match, for each kind of value.
func (d declared) bounds(parameter string, texts []string, zone *time.Location) (map[byte]keyRange, error) {
	widest := map[byte]keyRange{}
	for _, text := range texts {
		ranges, err := d.read(parameter, text, zone)
		if err != nil {
			return nil, err
		}
		// As text, 9 would be more than 10.
		if ranges[0].first[0] == numberKind && !d.has(model.TypeString, model.TypeText) {
			ranges = ranges[:1]
		}
		for _, r := range ranges {
			if so, met := widest[r.first[0]]; met {
				r.first = slices.MinFunc([][]byte{r.first, so.first}, bytes.Compare)
				r.last = slices.MaxFunc([][]byte{r.last, so.last}, bytes.Compare)
			}
			widest[r.first[0]] = r
		}
	}
	return widest, nil
}

func (q *selection) requireValue(field declared, wanted []keyRange) {
	within := func(row literal) SQL {
		ways := make([]SQL, len(wanted))
		for i, r := range wanted {
			ways[i] = build(row+".field = ? AND "+row+".sort_key BETWEEN ? AND ?", field.id, r.first, r.last)
		}
		return anyOf(ways...)
	}
	q.require(
		build("EXISTS (SELECT 1 FROM {field_values} w WHERE w.instance = i.ord AND ? AND ?)", within("w"), q.sees("w")),
	)
	source := build("SELECT w.instance FROM {field_values} w WHERE ?", within("w"))
	q.sets = append(q.sets, set{of: instanceOrd, source: source, foreign: true})
	if !field.multiple && len(wanted) == 1 {
		q.ranges[field.id] = within("v")
	}
}
