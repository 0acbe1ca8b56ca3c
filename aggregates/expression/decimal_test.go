package expression

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

func TestArithmeticIsDecimal(t *testing.T) {
	for _, c := range []struct {
		source model.Expression
		want   string
	}{
		{`[0.1 + 0.2 == 0.3, 0.3 - 0.1, 1.1 * 1.1, 0.3 / 0.1, 0.3 % 0.1, -0.7 % 0.2]`,
			`[true,0.2,1.21,3,0,-0.1]`},
		{`[sum([0.1, 0.2]), mean(0.1, 0.2, 0.3), mean([1, 2]), median(0.1, 0.2), mean([])]`,
			`[0.3,0.2,1.5,0.15,0]`},
		{`[round(1.005, 2), round(-2.5), round(0.5), round(-0.004, 2), round(1250, -2), round(2.675, 2)]`,
			`[1.01,-3,1,0,1300,2.68]`},
		{`[round(0.05), round(0.05, 1), round(1e-300, 2), round(1e300, 2) == 1e300, round(5, -999)]`,
			`[0,0.1,0,true,0]`},
		{`[1.1 ** 2, 0.1 ^ 3, 0.2 ** -1, 4 ** 0.5, plus(0.1, 0.2), abs(-0.1)]`,
			`[1.21,0.001,5,2,0.3,0.1]`},
		{`[1 / 3 * 3, 100 / 3 * 3, 0.1 / 0.3 == 1 / 3, floor(4.35 * 100), 1e300 % 7]`,
			`[1,100,true,435,1]`},
		{`[123456789012345.67 - 123456789012345, mean(9223372036854775807, 9223372036854775805)]`,
			`[0.67,9223372036854775806]`},
	} {
		if got, err := evaluate(c.source, sample); err != nil || values.Text(got) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.source, values.Text(got), err, c.want)
		}
	}
}

func TestADecimalResultIsTheNearestToTheExactOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() (string, *big.Rat) {
		digits := 1 + random.Int64N(int64(math.Pow10(1+random.IntN(14))))
		text := fmt.Sprintf("%de-%d", digits*(1-2*random.Int64N(2)), random.IntN(9))
		exact, _ := new(big.Rat).SetString(text)
		return "(" + text + ")", exact
	}
	for range 1000 {
		a, x := number()
		b, y := number()
		// FloatString rounds halves away from zero.
		rounded, _ := new(big.Rat).SetString(x.FloatString(2))
		for source, exact := range map[string]*big.Rat{
			a + "+" + b: new(big.Rat).Add(x, y), a + "-" + b: new(big.Rat).Sub(x, y),
			a + "*" + b: new(big.Rat).Mul(x, y), a + "/" + b: new(big.Rat).Quo(x, y), "round(" + a + ", 2)": rounded,
		} {
			want, _ := exact.Float64()
			got, err := evaluate(model.Expression(source), sample)
			if err != nil || asFloat("", got) != want {
				t.Fatalf("%s: got %v, %v; want %v", source, got, err, want)
			}
		}
	}
}

func TestAProgramKnowsWhichVariablesItReads(t *testing.T) {
	for source, want := range map[model.Expression]string{
		`let n = a; n + len(map(b, .c)) + $env["d e"]`: "a,b,d e",
		`{key: a}.key + manager(a)`:                    "a",
		`$env[name]`:                                   AnyVariable + ",name",
	} {
		program, err := Compile(source)
		if err != nil || strings.Join(program.Reads(), ",") != want {
			t.Errorf("%s: got %v, %v", source, program, err)
		}
	}
}
