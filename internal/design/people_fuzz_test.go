package design_test

import (
	"reflect"
	"testing"

	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

func FuzzAFormulaForPeopleIsWrittenAsItWasRead(f *testing.F) {
	for _, formula := range []string{
		"managers(starter, 2)", "head(user(starter)?.department)", `decide("limits", {amount: cost, "a b": x})?.approver`,
	} {
		f.Add(formula)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		read := design.ReadPeople(model.Rules{{Expression: model.Expression(formula)}})[0]
		again := design.ReadPeople(model.Rules{read.Rule()})[0]
		read.Formula, again.Formula = "", ""
		if !reflect.DeepEqual(read, again) {
			t.Errorf("%+v comes back as %+v", read, again)
		}
	})
}
