package activiti

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/internal/cli/takeover/javaserial"
	"github.com/flowledger/flowledger/model"
)

// counters are the engine's own variables of a multi-instance activity.
var counters = []string{"nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"}

// valuesOf gives some variables, and refuses the instance if one cannot be read exactly.
func (r *record) valuesOf(rows []variable) (all model.Variables) {
	for _, v := range rows {
		value, err := v.value(r.Zone)
		if err != nil && slices.Contains(r.Drop, v.Name) {
			r.note("the variable %s cannot be read, and is dropped as asked", v.Name)
			continue
		}
		if err != nil {
			r.refuse("the variable %s cannot be read: %v; leave it behind with --drop-variable", v.Name, err)
		}
		if all == nil {
			all = model.Variables{}
		}
		all[v.Name] = value
		if at, isTime := value.(time.Time); isTime {
			all[v.Name] = r.timeFor(v.Name, at)
		}
	}
	return all
}

// timeFor writes a time as the form field of its name takes it.
func (r *record) timeFor(name string, at time.Time) string {
	isDay := func(field model.Field) bool { return field.Name == name && field.Type == model.TypeDate }
	if slices.ContainsFunc(r.version.Graph.Fields(), isDay) {
		return at.In(r.Zone).Format(time.DateOnly)
	}
	return at.UTC().Format(time.RFC3339Nano)
}

func (v variable) value(zone *time.Location) (any, error) {
	long, _ := strconv.Atoi(v.Long) // The column holds whole numbers.
	switch kind := cmp.Or(v.Type, v.PastType); kind {
	case "null":
		return nil, nil
	case "string", "uuid":
		return v.Text, nil
	case "boolean":
		return long == 1, nil
	case "short", "integer", "long":
		return long, nil
	case "double":
		return values.ParseNumber(v.Double)
	case "bigdecimal", "biginteger":
		return values.ParseNumber(v.Text)
	case "date", "instant", "jodadatetime":
		return time.UnixMilli(int64(long)), nil
	case "jodadate":
		return time.UnixMilli(int64(long)).In(zone).Format(time.DateOnly), nil
	case "localdate": // It counts days.
		return time.Unix(0, 0).UTC().AddDate(0, 0, long).Format(time.DateOnly), nil
	case "localdatetime": // It counts as if its zone were UTC.
		return wallTime(time.UnixMilli(int64(long)).UTC().Format(time.RFC3339Nano)).in(zone), nil
	case "emptyCollection":
		return []any{}, nil
	case "serializable", "longString":
		return javaserial.Decode([]byte(v.Bytes))
	case "json", "longJson":
		return parseJSON(cmp.Or(v.Text, v.Bytes, "null"))
	case "bytes":
		return nil, errors.New("it holds raw bytes")
	default:
		return nil, fmt.Errorf("its type is %s", kind)
	}
}

func parseJSON(text string) (any, error) {
	var holder model.Variables
	err := holder.UnmarshalJSON([]byte(`{"":` + strings.TrimSpace(text) + `}`))
	return holder[""], err
}
