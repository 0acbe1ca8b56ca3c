package expression

import (
	"math"
	"math/bits"
	"slices"

	apd "github.com/cockroachdb/apd/v3"

	"github.com/flowledger/flowledger/aggregates/values"
)

// decimalWork is what one operation on decimals costs, between numbers of about the same size.
const decimalWork = 8

var (
	// exactly has room for the product of any two numbers.
	exactly = apd.BaseContext.WithPrecision(38)
	// remainders has room for the whole quotient of any two, which a remainder needs.
	remainders = apd.BaseContext.WithPrecision(700)
)

// decimals calculates with numbers as they are written, and gives the nearest float64 to the result. That is the
// result itself if it has at most 15 digits.
func (r *run) decimals(operator string, a, b any) (any, error) {
	x, y := values.Decimal(a), values.Decimal(b)
	gap := int(x.Exponent - y.Exponent)
	r.charge(decimalWork + max(gap, -gap)/2)
	if y.IsZero() && (operator == "/" || operator == "%") {
		return nil, errByZero
	}
	var calculate func(result, x, y *apd.Decimal) (apd.Condition, error)
	switch operator {
	case "+":
		calculate = exactly.Add
	case "-":
		calculate = exactly.Sub
	case "*":
		calculate = exactly.Mul
	case "/":
		r.charge(decimalWork)
		calculate = exactly.Quo
	case "%":
		calculate = remainders.Rem
	default:
		return r.decimalPower(a, b)
	}
	result := new(apd.Decimal)
	if _, err := calculate(result, x, y); err != nil {
		return nil, errNotFinite
	}
	// An operand that is itself rounded, such as a third, is better undone in binary: 1 / 3 * 3 is 1.
	if (operator == "*" || operator == "/") && (isRounded(a, x) || isRounded(b, y)) && isLong(result) {
		if operator == "*" {
			return finite(asFloat("", a) * asFloat("", b))
		}
		return finite(asFloat("", a) / asFloat("", b))
	}
	number, err := result.Float64()
	if err != nil {
		return nil, errNotFinite
	}
	return number, nil
}

func isRounded(number any, written *apd.Decimal) bool {
	_, whole := number.(int)
	return !whole && isLong(written)
}

func isLong(decimal *apd.Decimal) bool {
	decimal.Reduce(decimal)
	return decimal.NumDigits() > values.ExactDigits
}

// decimalPower multiplies out a whole power for as long as that is exact.
func (r *run) decimalPower(base, exponent any) (any, error) {
	const mostFactors = 50
	factors, whole := plain(exponent).(int)
	whole = whole && -mostFactors <= factors && factors <= mostFactors
	if whole && factors != 0 {
		product, factor := apd.New(1, 0), values.Decimal(base)
		for i := 0; i < max(factors, -factors) && whole; i++ {
			r.charge(decimalWork / 2)
			_, err := exactly.Mul(product, product, factor)
			whole = err == nil && !isLong(product)
		}
		if number, err := product.Float64(); whole && err == nil && number != 0 {
			if factors < 0 {
				return r.decimals("/", 1, number)
			}
			return number, nil
		}
	}
	return finite(math.Pow(asFloat("", base), asFloat("", exponent)))
}

// round takes a number and optionally how many places to keep.
func round(r *run, args []any) (any, error) {
	asFloat("what is rounded", args[0])
	places := 0
	if len(args) > 1 {
		places = asInt("the number of places", args[1])
	}
	_, magnitude := math.Frexp(asFloat("", args[0]))
	r.charge(decimalWork + max(magnitude, -magnitude)/8)
	return values.Round(args[0], places)
}

func mean(r *run, args []any) (any, error) { return r.mean(r.numbers("mean", args)) }

func median(r *run, args []any) (any, error) {
	numbers := slices.SortedFunc(slices.Values(r.numbers("median", args)), compare)
	r.charge(len(numbers) * bits.Len(uint(len(numbers))) / 4)
	if len(numbers) == 0 {
		return 0, nil
	}
	return r.mean(numbers[(len(numbers)-1)/2 : len(numbers)/2+1])
}

// numbers gives the numbers among a function's arguments, at any depth.
func (r *run) numbers(function string, args []any) []any {
	flat := r.flatten(args)
	for _, number := range flat {
		if !isNumber(number) {
			fail("%s() cannot take %s", function, kind(number))
		}
	}
	return flat
}

// mean adds in decimal, where a sum may pass what an integer holds.
func (r *run) mean(numbers []any) (any, error) {
	if len(numbers) == 0 {
		return 0, nil
	}
	total := new(apd.Decimal)
	for _, number := range numbers {
		term := values.Decimal(number)
		if gap := int(term.Exponent - total.Exponent); gap != 0 || term.Exponent != 0 {
			r.charge(decimalWork/2 + max(gap, -gap)/2)
		}
		if _, err := exactly.Add(total, total, term); err != nil {
			return nil, errNotFinite
		}
	}
	r.charge(2 * decimalWork)
	if _, err := exactly.Quo(total, total, apd.New(int64(len(numbers)), 0)); err != nil {
		return nil, errNotFinite
	}
	return values.FromDecimal(total)
}
