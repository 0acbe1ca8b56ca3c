package expression

import (
	"errors"
	"fmt"
	"math"
	"time"
)

var (
	errMismatch  = errors.New("cannot calculate")
	errOverflow  = errors.New("the result does not fit a 64-bit integer; use float(x) if it need not be exact")
	errByZero    = errors.New("division by zero")
	errNotFinite = errors.New("the result is not a finite number")
)

func isArithmetic(operator string) bool {
	switch operator {
	case "+", "-", "*", "/", "%", "**", "^":
		return true
	}
	return false
}

func (r *run) arithmetic(operator string, a, b any) (any, error) {
	x, leftWhole := a.(int)
	y, rightWhole := b.(int)
	switch {
	case leftWhole && rightWhole:
		return r.integers(operator, x, y)
	case isNumber(a) && isNumber(b):
		return r.decimals(operator, a, b)
	}
	switch left := a.(type) {
	case string:
		if right, ok := b.(string); ok && operator == "+" {
			return left + right, nil
		}
	case time.Time:
		if right, ok := b.(time.Time); ok && operator == "-" {
			return left.Sub(right), nil
		}
		if right, ok := b.(time.Duration); ok && operator == "+" {
			return left.Add(right), nil
		} else if ok && operator == "-" {
			return left.Add(-right), nil
		}
	case time.Duration:
		if right, ok := b.(time.Duration); ok && (operator == "+" || operator == "-") {
			return r.durations(operator, left, int(right))
		}
		if isNumber(b) && (operator == "*" || operator == "/") {
			return r.durations(operator, left, b)
		}
		if right, ok := b.(time.Time); ok && operator == "+" {
			return right.Add(left), nil
		}
	case int, float64:
		if right, ok := b.(time.Duration); ok && operator == "*" {
			return r.durations(operator, right, a)
		}
	}
	return nil, fmt.Errorf("%w %s %s %s%s", errMismatch, kind(a), operator, kind(b), unsetHint(a, b))
}

func (r *run) durations(operator string, duration time.Duration, number any) (any, error) {
	nanoseconds, err := r.arithmetic(operator, int(duration), number)
	if err != nil {
		return nil, err
	}
	return time.Duration(truncate(nanoseconds)), nil
}

func (r *run) integers(operator string, x, y int) (any, error) {
	switch operator {
	case "+":
		return exact(x+y, (x+y > x) == (y > 0))
	case "-":
		return exact(x-y, (x-y < x) == (y > 0))
	case "*":
		return exact(multiply(x, y))
	case "/", "%":
		switch {
		case y == 0:
			return nil, errByZero
		case operator == "%":
			return x % y, nil
		case x%y == 0:
			return exact(x/y, x != math.MinInt || y != -1)
		}
	default:
		if y >= 0 {
			return exact(power(x, y))
		}
	}
	return r.decimals(operator, x, y)
}

func exact(result int, fits bool) (any, error) {
	if !fits {
		return nil, errOverflow
	}
	return result, nil
}

func multiply(x, y int) (int, bool) {
	product := x * y
	return product, x == 0 || product/x == y && (x != -1 || y != math.MinInt)
}

func power(base, exponent int) (int, bool) {
	if exponent > 64 {
		// Only -1, 0 and 1 get that far, and for them only the parity counts.
		exponent = 64 + exponent%2
	}
	result, fits := 1, true
	for ; exponent > 0 && fits; exponent-- {
		result, fits = multiply(result, base)
	}
	return result, fits
}

func finite(number float64) (any, error) {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, errNotFinite
	}
	return number, nil
}

// truncate drops a number's fraction.
func truncate(number any) int {
	if fraction, ok := number.(float64); ok {
		number = math.Trunc(fraction)
	}
	return asInt("the result", number)
}
