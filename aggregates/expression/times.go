package expression

import (
	"reflect"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

// zoneSteps is what looking a time zone up costs.
const zoneSteps = 2000

// methods gives the number of arguments of each method of time.Time and
// time.Duration that an expression may call. None depends on the host's zone.
var methods = map[string]int{
	"Year": 0, "Month": 0, "Day": 0, "Hour": 0, "Minute": 0, "Second": 0, "Weekday": 0, "YearDay": 0,
	"Unix": 0, "UnixMilli": 0, "Format": 1, "UTC": 0, "In": 1,
	"Add": 1, "AddDate": 3, "Sub": 1, "Before": 1, "After": 1, "Equal": 1, "Round": 1, "Truncate": 1,
	"Hours": 0, "Minutes": 0, "Seconds": 0, "Milliseconds": 0,
}

func (r *run) method(owner any, name string, args []any) any {
	var method reflect.Value
	switch owner.(type) {
	case time.Time, time.Duration:
		method = reflect.ValueOf(owner).MethodByName(name)
	}
	if !method.IsValid() {
		fail("%s has no method .%s(); make a time with date(x), or a duration with duration(x)", kind(owner), name)
	}
	r.spend(20)
	r.weighAt(2, args, 0)
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		if reflect.TypeOf(arg) != method.Type().In(i) {
			fail(".%s() cannot take %s", name, kind(arg))
		}
		in[i] = reflect.ValueOf(arg)
	}
	result := method.Call(in)[0]
	if result.CanInt() && result.Type() != reflect.TypeFor[time.Duration]() {
		return int(result.Int())
	}
	r.weigh(result.Interface(), 0)
	return result.Interface()
}

func (r *run) zone(name any) *time.Location {
	r.spend(zoneSteps)
	return must(schedule.Zone(asString("a time zone", name)))
}

var dateLayouts = [...]string{
	time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.TimeOnly, time.RFC822, time.RFC850,
	time.RFC1123,
}

// date takes an optional zone, a text, and optionally its layout and a zone's name.
func date(r *run, args []any) (any, error) {
	zone := time.UTC
	if given, ok := args[0].(*time.Location); ok && len(args) > 1 {
		zone, args = given, args[1:]
	}
	source, layouts := asString("the argument of date()", args[0]), dateLayouts[:]
	if len(args) > 1 {
		layouts = []string{asString("a layout", args[1])}
	}
	if len(args) > 2 {
		zone = r.zone(args[2])
	}
	r.spend(20)
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, source, zone); err == nil {
			return moment, nil
		}
	}
	fail(`%.60q is not a date; write it like "2030-01-31" or "2030-01-31T09:00:00Z"`, source)
	return nil, nil
}

func duration(r *run, args []any) (any, error) {
	r.charge(durationWork)
	unsigned, negative := strings.CutPrefix(asString("the argument of duration()", args[0]), "-")
	parsed := must(schedule.ParseDuration(model.Duration(unsigned)))
	if negative {
		return -parsed, nil
	}
	return parsed, nil
}
