package index

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// steps has the store pack each task's times into one text, which costs far less than a row for each item.
func (s session) steps(query api.InstanceQuery) ([]api.ReportStep, error) {
	q, err := s.selectAll(query)
	if err != nil {
		return nil, err
	}
	all := []api.ReportStep{}
	var step api.ReportStep
	var packed []byte
	statement := build(
		`SELECT t.node, count(*) FILTER (WHERE t.status = 'open'), count(*) FILTER (WHERE t.status = 'finished'),
		count(*) FILTER (WHERE t.overdue = 1), string_agg(CAST(t.took AS TEXT), ' ')
		FROM {instances} i CROSS JOIN {items} t WHERE t.instance = i.ord AND ? GROUP BY t.node`,
		q.conditions())
	err = s.query(statement, []any{&step.Node, &step.Open, &step.Finished, &step.Overdue, &packed}, func() error {
		var took []int64
		for digits := range strings.FieldsSeq(string(packed)) {
			microseconds, err := strconv.ParseInt(digits, 10, 64)
			if err != nil {
				return err
			}
			took = append(took, max(0, microseconds))
		}
		step.MedianSeconds, step.P90Seconds = percentiles(took)
		all = append(all, step)
		return nil
	})
	return all, err
}

// percentiles gives the median, and the least time that nine in ten did not pass.
func percentiles(microseconds []int64) (median, p90 float64) {
	n := len(microseconds)
	if n == 0 {
		return 0, 0
	}
	slices.Sort(microseconds)
	return float64(microseconds[(n-1)/2]+microseconds[n/2]) / 2e6, float64(microseconds[(9*n+9)/10-1]) / 1e6
}
