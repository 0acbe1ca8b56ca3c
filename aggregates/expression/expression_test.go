package expression

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/builtin"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

type variables map[string]any

func (v variables) Variable(name string) any { return v[name] }
func (variables) Manager(user string) (string, error) {
	return map[string]string{"ana": "bob"}[user], nil
}
func (variables) Members(string) ([]string, error) { return []string{"ana", "bob"}, nil }

var sample = variables{
	"big": 1<<53 + 1, "xs": []any{3, 1, 2}, "o": map[string]any{"b": 1, "a": map[string]any{"c": "x"}},
	"s": "héllo",
}

func evaluate(source model.Expression, scope Scope) (any, error) {
	program, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return program.Eval(scope)
}

// agreed holds expressions that mean here what they mean in expr.
const agreed = `
	1 + 2 * 3 - -4 § 7 / 2 § 7 % 3 § 2 ** 10 § 2 ** -1 § 1 < 2 < 3 § "a" + "b" < "b" § not (1 == 1.0) or true
	§ missing ?? 4 § missing?.a.b § o.a.c § o["z"] § o?.a?.c § xs[-1] § xs[1:] § xs[5:9] § 2 in xs § "a" in o
	§ 5 not in 1..4 § 1 in missing § s matches "^h.l+o$" § s contains "ll" § s startsWith "h" § s endsWith "x"
	§ let x = 2; let y = x * x; y + x § if big > 1 { "a" } else { "b" } § all(xs, # > 0) § any(xs, # > 2)
	§ one(xs, # > 1) § none(xs, # > 3) § filter(xs, # != 1) § map(xs, # * #index) § count(xs, # > 1) § sum(xs)
	§ find(xs, # < 3) § findLast(xs, # < 3) § findIndex(xs, # == 2) § findLastIndex(xs, # > 1)
	§ reduce(xs, #acc * #, 2) § reduce(xs, #acc + #) § map(xs, map(1..#, # + 1)) § sortBy(xs, -#)
	§ sort(xs, "desc") § xs | map(# + 1) | sum() § len(s) § type(xs) § abs(-2.5) § ceil(1.2) § round(2.5)
	§ int("12") § int(2.9) § float("1.5") § string(12) § trim(" a ") § trim("_a_", "_") § upper(s)
	§ split("a,b", ",") § join(["a", "b"], "-") § replace(s, "l", "L") § repeat("a", 3) § indexOf("abc", "c")
	§ max(xs) § min(4, 2.5) § mean(xs) § median(xs) § first(xs) § last([]) § get(xs, 9) § take(xs, 2)
	§ reverse(xs) § uniq([1, 1, "1"]) § concat(xs, [4]) § flatten([[1], [2, [3]]]) § toJSON(xs)
	§ fromJSON("[1, 2.5]") § fromBase64(toBase64(s)) § bitand(6, 3) § {a: 1, "b c": [nil]}
	§ date("2030-01-31") + duration("24h") § date("2030-01-31").Year()
	§ (date("2030-01-02") - date("2030-01-01")).Hours()
	§ date("2030-01-31T23:00:00Z").In(timezone("Asia/Tokyo")).Format("2006-01-02")`

func TestItAgreesWithExprsOwnMachine(t *testing.T) {
	for source := range strings.SplitSeq(agreed, "§") {
		theirs, err := expr.Eval(source, map[string]any(sample))
		if err != nil {
			t.Fatal(err)
		}
		want, _ := values.NormalizeValue(theirs)
		if got, err := evaluate(model.Expression(source), sample); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v; want %#v", source, got, err, want)
		}
	}
	for _, f := range builtin.Builtins {
		if _, ok := findFunction(f.Name); !ok && !f.Predicate && f.Name != "now" {
			t.Errorf("%s() is missing", f.Name)
		}
	}
}

func TestValues(t *testing.T) {
	for source, want := range map[model.Expression]string{
		`[big + 1, big * 2 / 2]`:                        `[9007199254740994,9007199254740993]`,
		`[round(big), max(big, 1.5)]`:                   `[9007199254740993,9007199254740993]`,
		`[sum([big, 2]), fromJSON("9007199254740993")]`: `[9007199254740995,9007199254740993]`,

		`[big == float(big), 3 ** 39, 5.5 % 2]`:                                    `[false,4052555153018976267,1.5]`,
		`[keys(o), values({b: 1, a: 2}), groupBy(xs, # % 2)]`:                      `[["a","b"],[2,1],{"0":[2],"1":[3,1]}]`,
		`[s[1:3], indexOf(s, "l"), duration("PT90M")]`:                             `["él",2,"1h30m0s"]`,
		`[manager("ana"), manager("bob"), manager(nil), members("g")]`:             `["bob",null,null,["ana","bob"]]`,
		`[text(nil), text(xs), number(" 5 "), number(""), number("1.5")]`:          `["","[3,1,2]",5,0,1.5]`,
		`map([nil, 0, 0.0, "", "0", []], truthy(#))`:                               `[false,false,false,false,true,true]`,
		`map(["+1.", "-.5", "007.50", "+009007199254740993.0", "1e3"], number(#))`: `[1,-0.5,7.5,9007199254740993,1000]`,
		`uniq([1, 1.0, "1", [1], [1.0], "[1]", nil, nil])`:                         `[1,"1",[1],"[1]",null]`,
		`[boolean("TRUE"), boolean("yes"), boolean(nil), isEmpty({})]`:             `[true,false,false,true]`,
		`[looseEqual(true, "true"), looseEqual("5", 5), looseEqual(nil, 0)]`:       `[true,true,false]`,
		`[looseCompare("10", 9), looseCompare("10", "9"), looseCompare(nil, 1)]`:   `[1,-1,null]`,
		`[plus(1, "2"), plus(1, true), list("a, b,"), list(nil)]`:                  `["12",2,["a","b"],[]]`,
	} {
		if got, err := evaluate(source, sample); err != nil || values.Text(got) != want {
			t.Errorf("%s: got %s, %v", source, values.Text(got), err)
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for source, want := range map[model.Expression]string{
		`9223372036854775807 + 1`: "64-bit", `-big * big`: "64-bit", `2 ** 64`: "64-bit",
		`abs(-9223372036854775807 - 1)`: "64-bit", `int(1e30)`: "64 bits",
		`1 / 0`: "by zero", `1 % 0`: "by zero", `1e308 * 10`: "finite", `float("NaN")`: "finite",
		`number("Inf")`: "not a number",
		`missing > 1`:   "not set", `missing.a`: "?.", `xs[3]`: "no element 3", `1 && true`: "boolean",
		`upper(1)`: "cannot take a number", `boolean(1)`: "boolean",
		`1 +`: "unexpected end", `now()`: "no clock", `nope(1)`: "no function", `len()`: "takes 1",
		`s.trim()`: "no method", `s matches "("`: "regexp",
		`timezone("Local")`: "time zone", `$env`: "before a name", `1 + "a"`: "a number + a string",

		`number("9223372036854775808")`:      "cannot be kept",
		`fromJSON("[18446744073709551615]")`: "cannot be kept",

		`1..9223372036854775807`:                     "steps",
		`all(1..9999, all(1..9999, true))`:           "steps",
		`len(reduce(1..99, #acc + #acc, "x"))`:       "steps",
		`reduce(1..60, [#acc, #acc], 1)`:             "steps",
		`reduce(1..999, [#acc], 1)`:                  "deep",
		`repeat(repeat("x", 99999), 99999)`:          "budget",
		`repeat("a", 200000) matches "(a|aa){100}b"`: "steps",
		`repeat("x", 300000)`:                        "256 KiB",
		model.Expression(strings.Repeat("(", 40) + "a" + strings.Repeat(" ?: b)", 40)): "too many parts",
	} {
		if got, err := evaluate(source, sample); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %.50v, %v; want %q", source, got, err, want)
		}
	}
}

func TestWhatIsSlowForItsSizeCostsMoreWork(t *testing.T) {
	for _, slow := range []string{
		`"a" matches "(?i)[B-\\x{1E942}]" + text(#)`, `"a" matches "\\pL" + text(#)`, `number("4.9e-324")`,
		`fromJSON("[1e300]")`, `duration("P1Y")`, `1e308 % 3e-300`,
	} {
		program, err := Compile(model.Expression("all(1..100, (" + slow + ") != nil)"))
		if err != nil {
			t.Fatal(err)
		}
		if _, work, err := program.EvalWithin(sample, 10_000); !errors.Is(err, ErrOverLimit) || work > 10_000 {
			t.Errorf("%s: got %v after %d units", slow, err, work)
		}
	}
}

func TestAPatternIsPaidForOnceInAnExpression(t *testing.T) {
	if got, err := evaluate(`count(1..5000, s matches "(?i)^[a-é]+$")`, sample); got != 5000 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnyVariableAndValueCanBeWritten(t *testing.T) {
	names := []string{
		"sum", "count", "date", "type", "len", "now", "text", "金额",
		"first name", "in", "nil", "$env", "", "a\"\n\\\x00",
	}
	for _, name := range names {
		if got, err := evaluate(Reference(name)+" + 1", variables{name: 1}); got != 2 {
			t.Errorf("%q: got %v, %v", name, got, err)
		}
	}
	want := []any{
		nil, true, math.MinInt, -1.5, 1e300, 1e-9, "a\"\r\n\\\x00\u00a0\U000e0001界", map[string]any{"a b": []any{}},
	}
	if got, err := evaluate(Literal(want), sample); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}
