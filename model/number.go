package model

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Below this size, a float64 is nearer to any number than the tolerance.
const alwaysNear = 1e12

// tolerance is the change at which rounding loses something that people count, such as a unit or a cent.
var tolerance = big.NewRat(1, 1000)

// parseNumber reads a JSON number as an int if it is whole and fits, and else as a float64. It refuses one that would
// be written back as another. Whatever it has written back it reads again.
func parseNumber(text string) (any, error) {
	if whole, err := strconv.Atoi(text); err == nil {
		return whole, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number == 0 && !isZero(text) {
		return nil, fmt.Errorf("the number %.40s is out of range; send it as a string", text)
	}
	if math.Abs(number) >= alwaysNear {
		return parseLarge(text, number)
	}
	if number == math.Trunc(number) {
		return int(number), nil
	}
	return number, nil
}

func isZero(text string) bool {
	digits, _, _ := strings.Cut(strings.ToLower(text), "e")
	return strings.Trim(digits, "-0.") == ""
}

func parseLarge(text string, nearest float64) (any, error) {
	// No float64 this large takes more digits, and longer texts are slow to read exactly.
	const maxDigits = 400
	if len(text) > maxDigits {
		return nil, fmt.Errorf("the number %.40s... has too many digits; send it as a string", text)
	}
	given := exactly(text)
	if given.IsInt() && given.Num().IsInt64() {
		return int(given.Num().Int64()), nil
	}
	kept := strconv.FormatFloat(nearest, 'f', -1, 64)
	change := new(big.Rat).Sub(given, exactly(kept))
	// Some programs write every float with 17 digits, and mean no more than that float.
	sameFloat := strings.ContainsAny(text, ".eE") && given.Cmp(exactly(strconv.FormatFloat(nearest, 'e', 16, 64))) == 0
	if change.Abs(change).Cmp(tolerance) >= 0 && !sameFloat {
		return nil, fmt.Errorf("the number %.40s cannot be kept, since it would become %.40s; send it as a string", text,
			kept)
	}
	if nearest == math.Trunc(nearest) && math.Abs(nearest) < 1<<63 {
		return int(nearest), nil
	}
	return nearest, nil
}

// exactly reads a text that is known to be a number.
func exactly(text string) *big.Rat {
	number, _ := new(big.Rat).SetString(text)
	return number
}
