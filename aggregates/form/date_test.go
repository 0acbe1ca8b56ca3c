package form_test

import (
	"testing"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/model"
)

func FuzzADateInAnyPatternCanBeReadAgain(f *testing.F) {
	f.Add("dd/MM/yyyy", "31/12/2026")
	f.Add("yyyy-MM-dd'T'HH:mm:ssXXX", "2026-03-02T09:30:00+08:00")
	f.Add("yyyy年M月d日 hh:mm a", "2026年3月2日 09:30 PM")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		layout, _, err := form.DateLayout(pattern)
		if err != nil {
			return
		}
		for _, of := range []model.FieldType{model.TypeDate, model.TypeDateTime} {
			held, fits := form.FromLayout(of, layout, text)
			if _, reads := form.ParseMoment(of, held); fits && !reads {
				t.Errorf("it gives %q, which is no %s", held, of)
			}
		}
	})
}
