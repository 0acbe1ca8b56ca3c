package console

import (
	"net/url"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func typing(name, text string) *visit {
	return &visit{form: url.Values{name: {text}}, faults: map[string]string{}}
}

func FuzzWhatIsTypedIsReadOrBlamed(f *testing.F) {
	for _, typed := range []string{"1 200,5", "１２。５", "09:00-12:00，13：00-18:00", "2026/1/1 至 2026.1.3; 2026-02-28"} {
		f.Add(typed)
	}
	f.Add("2026-01-01 ~ 2026-12-31, 2027-01-01 ~ 2027-01-05")
	f.Fuzz(func(t *testing.T, typed string) {
		for _, of := range []model.FieldType{model.TypeInteger, model.TypeNumber, model.TypeDecimal} {
			number, fault := new(visit).readNumber(model.Field{Type: of}, typed)
			if _, err := values.JSON(number); (number == nil) == (fault == "") || err != nil {
				t.Errorf("as %s it gives %v, and %q", of, number, fault)
			}
		}
		v := typing("mon", typed)
		week := v.readHours()
		if _, err := calendar.Compile(&events.CalendarSaved{Hours: week}); err != nil && len(v.faults) == 0 {
			t.Errorf("the hours %v pass, and are refused later: %v", week, err)
		}
		dates := values.Union(nil, typing("days", typed).readDates("days"))
		again := typing("days", writeDates(dates))
		if read := again.readDates("days"); len(dates) <= calendar.MaxDates && !slices.Equal(read, dates) {
			t.Errorf("%v is written as %q, and read back as %v", dates, writeDates(dates), again.faults)
		}
	})
}
