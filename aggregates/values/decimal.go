package values

import (
	"errors"
	"fmt"

	apd "github.com/cockroachdb/apd/v3"
)

// ExactDigits is how many digits a float64 keeps as they were written.
const ExactDigits = 15

// Decimal gives an int or a float64 as it is written: 0.1 is one tenth.
func Decimal(number any) *apd.Decimal {
	if whole, ok := number.(int); ok {
		return apd.New(int64(whole), 0)
	}
	decimal, _ := new(apd.Decimal).SetFloat64(number.(float64)) // What strconv writes always parses.
	return decimal
}

// Digits counts the digits of an int or a float64 as it is written, from the first that is not zero, and how many
// places it has after the point.
func Digits(number any) (digits, places int) {
	decimal := Decimal(number)
	exponent := int(decimal.Exponent)
	return int(decimal.NumDigits()) + max(exponent, 0), max(-exponent, 0)
}

// maxPlaces is past the ends of a float64, so rounding further out changes nothing more.
const maxPlaces = 400

var halfAwayFromZero = apd.Context{
	Precision: 2 * maxPlaces, Rounding: apd.RoundHalfUp, MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent,
}

// Round rounds an int or a float64 as it is written, with halves away from zero. Negative places round to tens,
// hundreds and so on. The result is an int if it is whole and fits.
func Round(number any, places int) (any, error) {
	decimal, exponent := Decimal(number), int32(-min(max(places, -maxPlaces), maxPlaces))
	if decimal.Exponent >= exponent {
		return NormalizeValue(number)
	}
	if _, err := halfAwayFromZero.Quantize(decimal, decimal, exponent); err != nil {
		return nil, fmt.Errorf("cannot round %v: %w", number, err)
	}
	return FromDecimal(decimal)
}

// FromDecimal gives an int if the decimal is whole and fits, and otherwise the nearest float64.
func FromDecimal(decimal *apd.Decimal) (any, error) {
	decimal.Reduce(decimal)
	const intDigits = 19
	if decimal.Exponent >= 0 && decimal.Exponent <= intDigits {
		if whole, err := decimal.Int64(); err == nil {
			return int(whole), nil
		}
	}
	number, err := decimal.Float64()
	if err != nil {
		return nil, errors.New("the result is not a finite number")
	}
	return number, nil
}
