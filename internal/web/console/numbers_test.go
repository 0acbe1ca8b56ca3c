package console

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

func TestNumbersAreReadAsPeopleTypeThemAndNeverGuessed(t *testing.T) {
	money, whole := model.Field{Type: model.TypeDecimal, Unit: "CNY"}, model.Field{Type: model.TypeInteger}
	fine := model.Field{Type: model.TypeDecimal, Scale: new(3)}
	for field, readings := range map[model.Field]map[string]string{
		money: {
			"1,200.50": "1200.5", "１，２００．５０": "1200.5", "１２。５": "12.5", "\u3000−3 ": "-3", "1 200.5": "1200.5",
			"1'200": "1200", "1,200": "1200", "1.200,50": "1200.5", "1\u202f200,5": "1200.5", "1.200.000": "1200000",
			"12,34,567": "1234567", "12 CNY": "12", "CNY12": "12", ".5": "0.5", "1.005": "1.005", "0.500": "0.5",
			"1,5": "mean 1.5 or 15", "12,50": "mean 12.50 or 1250", "0,500": "mean 0.500 or 0500", "1.200": "mean 1.2 or 1200",
			"1.000": "mean 1 or 1000", "1,2,3": "Enter a number", "12 50": "Enter a number", "$12": "Enter a number",
			"CNY": "Enter a number", "1e999": "too large",
		},
		fine:  {"1,200": "mean 1.2 or 1200", "1.200": "1.2", "1,200.5": "1200.5"},
		whole: {"1,200": "1200", "９": "9", "9,007,199,254,740,993": "9007199254740993", "1.000": "whole", "1,5": "whole"},
	} {
		for typed, want := range readings {
			number, fault := new(visit).readNumber(field, typed)
			if fault == "" && readable.JSON(number) != want || fault != "" && (want[0] < 'A' || !strings.Contains(fault, want)) {
				t.Errorf("%q as %s gives %v %s, not %s", typed, field.Type, number, fault, want)
			}
		}
	}
}

func TestAValueIsShownWithItsSeparatorsAndUnitAndReadBackTheSame(t *testing.T) {
	money, days := model.Field{Type: model.TypeDecimal, Unit: "CNY"}, model.Field{Type: model.TypeDecimal, Unit: "days"}
	ones := model.ListOf(model.Option{Value: "1"}, model.Option{Value: 1, Label: "One"})
	for _, c := range []struct {
		field model.Field
		value any
		want  string
	}{
		{money, 1200.5, "1,200.50 CNY"}, {money, -123456, "-123,456.00 CNY"},
		{money, 9999999999999.99, "9,999,999,999,999.99 CNY"},
		{days, 3, "3 days"}, {days, 0.5, "0.5 days"}, {model.Field{Type: model.TypeInteger}, 2026, "2026"},
		{model.Field{Type: model.TypeDecimal, Scale: new(0)}, 100, "100"},
		{model.Field{Type: model.TypeDate}, "2026-03-01", "1 Mar 2026"},
		{model.Field{Type: model.TypeChoice, Options: ones}, 1, "One"},
	} {
		v := new(visit)
		back, fault := v.readField(c.field, v.writeField(c.field, c.value))
		if shown := v.showValue(c.field, c.value); shown != c.want || back != c.value {
			t.Errorf("%v is shown as %q, and read back as %v %s", c.value, shown, back, fault)
		}
	}
}
