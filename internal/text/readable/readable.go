// Package readable writes the values of fields as people read them, for pages and mail alike.
package readable

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

// Reader is the person for whom values are written.
type Reader struct {
	Language translate.Language
	Zone     *time.Location
	// NamesZone adds the zone to times, for a reader who may be in another.
	NamesZone bool
	// User and Department give the name for an id.
	User, Department func(id string) string
}

// Value is a field's value, on one line unless it is text or has no field. Nil gives nothing.
func (r Reader) Value(field model.Field, value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		return r.list(field, value)
	case map[string]any:
		if name, named := value["name"].(string); named && field.Type == model.TypeFile {
			return name
		}
		return JSON(value)
	}
	for _, option := range field.Options.All() {
		if option.Label != "" && JSON(option.Value) == JSON(value) {
			return option.Label
		}
	}
	switch value := value.(type) {
	case string:
		return r.text(field, value)
	case bool:
		return map[bool]string{true: r.Language.Say("Yes"), false: r.Language.Say("No")}[value]
	case int, float64:
		if field.Type == model.TypeDecimal {
			return strings.TrimSpace(Decimal(field, value) + " " + field.Unit)
		}
	}
	return JSON(value)
}

func (r Reader) list(field model.Field, list []any) string {
	switch {
	case field.Type == model.TypeTable && len(list) == 1:
		return r.Language.Say("1 row")
	case field.Type == model.TypeTable:
		return r.Language.Say("%d rows", len(list))
	case !field.Multiple:
		return JSON(list)
	}
	texts := make([]string, len(list))
	for i, member := range list {
		texts[i] = r.Value(field, member)
	}
	return strings.Join(texts, r.Language.Say(", "))
}

func (r Reader) text(field model.Field, text string) string {
	switch field.Type {
	case model.TypeDate:
		if date, err := time.Parse(time.DateOnly, text); err == nil {
			return date.Format(r.day())
		}
	case model.TypeDateTime:
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			return r.Time(at)
		}
	case model.TypeUser:
		return r.User(text)
	case model.TypeDepartment:
		return r.Department(text)
	}
	return text
}

func (r Reader) day() string {
	if r.Language == translate.Chinese {
		return "2006年1月2日"
	}
	return "2 Jan 2006"
}

// Time is a moment, to the minute.
func (r Reader) Time(at time.Time) string {
	text := at.In(r.Zone).Format(r.day() + " 15:04")
	if !r.NamesZone {
		return text
	}
	// An abbreviation like CST stands for several zones.
	offset := strings.TrimSuffix(at.In(r.Zone).Format("Z07:00"), "Z")
	return text + " UTC" + offset
}

// currency tells a unit of money from one such as days.
var currency = regexp.MustCompile(`^[A-Z]{3}$|\p{Sc}|元`)

// Decimal gives a number with separators, and money with all its places.
func Decimal(field model.Field, number any) string {
	text := fmt.Sprint(number)
	if float, isFloat := number.(float64); isFloat {
		text = strconv.FormatFloat(float, 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if field.Unit == "" || currency.MatchString(field.Unit) {
		fraction += strings.Repeat("0", max(0, field.Places()-len(fraction)))
	}
	for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

// JSON is for people. Its argument has been JSON before.
func JSON[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
