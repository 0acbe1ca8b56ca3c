package values

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/model"
)

var decimal = regexp.MustCompile(`^(?:\+|(-))?(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$`)

// ParseNumber reads a decimal number as people write it, "+1." and ".5" included, and gives an int or a float64. Like
// [model.Variables], it refuses one that cannot be kept.
func ParseNumber(text string) (any, error) {
	if whole, err := strconv.Atoi(text); err == nil {
		return whole, nil
	}
	// A short number without an exponent can always be kept.
	if len(text) <= 12 && strings.Trim(text, "+-.0123456789") == "" {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return NormalizeValue(number)
		}
	}
	parts := decimal.FindStringSubmatch(text)
	if parts == nil || parts[2]+parts[3] == "" {
		return nil, fmt.Errorf("%.60q is not a number", text)
	}
	sign, whole, fraction, exponent := parts[1], strings.TrimLeft(parts[2], "0"), parts[3], parts[4]
	if whole == "" {
		whole = "0"
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	var holder model.Variables
	if err := holder.UnmarshalJSON([]byte(`{"":` + sign + whole + fraction + exponent + `}`)); err != nil {
		return nil, err
	}
	return holder[""], nil
}
