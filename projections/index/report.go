package index

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// mostGroups bounds a report's answer.
const mostGroups = 100_000

// Report counts and sums the instances of the query's definition. Its steps have no names, and are in no order.
func (v View) Report(ctx context.Context, query api.ReportQuery) (api.Report, error) {
	var report api.Report
	var steps []api.ReportStep
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		report, err = read(ctx, v, func(s session) (api.Report, error) { return s.addUp(query) })
		return err
	})
	both.Go(func() (err error) {
		steps, err = read(ctx, v, func(s session) ([]api.ReportStep, error) { return s.steps(query.InstanceQuery) })
		return err
	})
	err := both.Wait()
	report.Steps = steps
	return report, err
}

func (s session) selectAll(query api.InstanceQuery) (*selection, error) {
	q, err := s.instancesOf(query)
	if err != nil {
		return nil, err
	}
	q.walksFar = true
	return q, q.narrow()
}

// tally is a count and an exact sum.
type tally struct {
	count int
	sum   apd.Decimal
}

func (t *tally) add(amount *apd.Decimal) error {
	t.count++
	_, err := apd.BaseContext.Add(&t.sum, &t.sum, amount)
	return err
}

func (t *tally) total() json.Number {
	t.sum.Reduce(&t.sum)
	return json.Number(t.sum.Text('f'))
}

func (s session) addUp(query api.ReportQuery) (api.Report, error) {
	q, err := s.selectAll(query.InstanceQuery)
	if err != nil {
		return api.Report{}, err
	}
	by, err := s.groupingOf(query)
	if err != nil {
		return api.Report{}, err
	}
	summed, err := s.summed(query)
	if err != nil {
		return api.Report{}, err
	}
	var all tally
	var ord, last int64
	var group, summand []byte
	var amount apd.Decimal
	groups := map[string]*tally{}
	statement := build("SELECT i.ord, ?, ? FROM {instances} i ? WHERE ? ORDER BY i.ord", by.column, summed, by.join,
		q.conditions())
	err = s.query(statement, []any{&ord, &group, &summand}, func() error {
		digits, _ := digitsOf(summand)
		if _, _, err := amount.SetString(cmp.Or(digits, "0")); err != nil {
			return err
		}
		key := by.keyOf(group)
		if groups[key] == nil && len(groups) == mostGroups {
			return api.InvalidRequest.Errorf("by=%s gives more than %d groups; narrow the report", query.By, mostGroups)
		}
		if groups[key] == nil {
			groups[key] = &tally{}
		}
		if err := groups[key].add(&amount); err != nil || ord == last {
			return err
		}
		last = ord
		return all.add(&amount)
	})
	report := api.Report{Count: all.count, Sum: all.total(), Groups: []api.ReportGroup{}}
	if query.By == "" {
		return report, err
	}
	keys := slices.Sorted(maps.Keys(groups))
	if groups[""] != nil {
		keys = append(keys[1:], "")
	}
	for _, key := range keys {
		report.Groups = append(report.Groups,
			api.ReportGroup{Key: valueOf([]byte(key)), Count: groups[key].count, Sum: groups[key].total()})
	}
	return report, err
}

// grouping is a column, the table that it may need, and the key of a value for what the column gives.
type grouping struct {
	column, join SQL
	keyOf        func([]byte) string
}

func (s session) groupingOf(query api.ReportQuery) (grouping, error) {
	text := func(text string) string { return string(keyOf(text, model.TypeString)) }
	byID := func(column literal) grouping {
		return grouping{column: build(column), keyOf: func(name []byte) string { return text(idOf(string(name))) }}
	}
	switch query.By {
	case "":
		return byID("''"), nil
	case "status":
		return byID("i.status"), nil
	case "starter":
		return byID("i.starter"), nil
	case "department":
		return byID("i.department"), nil
	case "month":
		zone, err := Zone(query.Search)
		return grouping{column: build("i.started"), keyOf: func(digits []byte) string {
			microseconds, err := strconv.ParseInt(string(digits), 10, 64)
			if err != nil {
				return "" // It is pending.
			}
			return text(time.UnixMicro(microseconds).In(zone).Format("2006-01"))
		}}, err
	}
	name, isField := strings.CutPrefix(query.By, "var.")
	if !isField {
		return grouping{}, api.InvalidRequest.Errorf("by is %.80q; write status, starter, department, month or var.NAME",
			query.By)
	}
	field, err := s.declaration("by", name, query.DefinitionID)
	return grouping{
		column: build("v.sort_key"), keyOf: func(key []byte) string { return string(key) },
		join: build("LEFT JOIN {field_values} v ON v.instance = i.ord AND v.field = ? AND ?", field.id, s.sees("v")),
	}, err
}

// summed is the column that holds the key of the number to add.
func (s session) summed(query api.ReportQuery) (SQL, error) {
	if query.Sum == "" {
		return build("''"), nil
	}
	field, err := s.declaration("sum", strings.TrimPrefix(query.Sum, "var."), query.DefinitionID)
	if err == nil && !field.has(model.TypeInteger, model.TypeNumber, model.TypeDecimal, model.TypeAny) {
		err = api.InvalidRequest.Errorf("sum: %.80q is of type %s; name a number field", query.Sum, field.types[0])
	}
	return build(
		"(SELECT n.sort_key FROM {field_values} n WHERE n.instance = i.ord AND n.field = ? AND n.leads = 1 AND ?)",
		field.id, s.sees("n")), err
}
