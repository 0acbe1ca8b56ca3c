package console

import (
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

var (
	decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	// Groups are of three digits, or in India of two before the last.
	groupedWithPoint = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}((,\d\d)*(,\d{3})+|( \d{3})+|('\d{3})+)(\.\d*)?$`)
	groupedWithComma = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(((\.\d{3})+|( \d{3})+),\d+|(\.\d{3}){2,})$`)
	// oneMark may be a number with decimals, or one with thousands.
	oneMark   = regexp.MustCompile(`^([+-]?[1-9]\d{0,2})([.,])(\d{3})$`)
	loneComma = regexp.MustCompile(`^([+-]?\d+),(\d+)$`)

	// plainMarks undoes what keyboards for Chinese, and word processors, make of the marks in a number.
	plainMarks  = strings.NewReplacer("。", ".", "−", "-", "’", "'", "\u00a0", " ", "\u202f", " ", "\u2009", " ")
	ungrouped   = strings.NewReplacer(",", "", " ", "", "'", "")
	commaAsMark = strings.NewReplacer(".", "", " ", "", ",", ".")
)

// readNumber reads a number as people type it, with whole numbers exact, or says what is wrong with it. It never
// guesses between two readings that the field could both take.
func (v *visit) readNumber(field model.Field, typed string) (number any, fault string) {
	text, unit := plainMarks.Replace(width.Fold.String(typed)), width.Fold.String(field.Unit)
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(strings.TrimSpace(text), unit), unit))
	if decimals, whole := twoReadings(field, text); whole != "" {
		return nil, v.t("This could mean %s or %s. Write the one that you mean.", decimals, whole)
	}
	switch {
	case groupedWithPoint.MatchString(text):
		text = ungrouped.Replace(text)
	case groupedWithComma.MatchString(text):
		text = commaAsMark.Replace(text)
	}
	number, err := values.ParseNumber(text)
	_, isWhole := number.(int)
	switch {
	case err != nil && decimal.MatchString(text):
		return nil, v.t("This number is too large or has too many digits to be kept exactly.")
	// To many, 1.000 is a thousand.
	case field.Type == model.TypeInteger && (!isWhole || strings.ContainsAny(text, ".eE")):
		return nil, v.t("Enter a whole number, such as 3.")
	case err != nil:
		return nil, v.t("Enter a number, such as 12.5.")
	}
	return number, ""
}

// twoReadings gives the ways to read a number whose one mark may or may not be the decimal one, or else nothing. The
// pages write 1,200.5, so that reading stands unless the field's scale makes the other as likely.
func twoReadings(field model.Field, text string) (decimals, whole string) {
	if field.Type == model.TypeInteger {
		return "", ""
	}
	takesThree := field.Type != model.TypeDecimal || field.Places() >= 3
	if parts := oneMark.FindStringSubmatch(text); parts != nil {
		// With a third decimal that is not 0, such a field refuses the number for its scale.
		doubtful := parts[2] == "," && takesThree || parts[2] == "." && !takesThree && strings.HasSuffix(text, "0")
		if !doubtful {
			return "", ""
		}
		return strings.TrimSuffix(parts[1]+"."+strings.TrimRight(parts[3], "0"), "."), parts[1] + parts[3]
	}
	if parts := loneComma.FindStringSubmatch(text); parts != nil {
		return parts[1] + "." + parts[2], parts[1] + parts[2]
	}
	return "", ""
}
