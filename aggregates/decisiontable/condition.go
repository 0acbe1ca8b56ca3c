package decisiontable

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
)

// condition is one cell, compiled. With neither values nor bounds it holds for anything.
type condition struct {
	values []operand
	// negated makes it hold for any value but those.
	negated      bool
	lower, upper *bound
}

type bound struct {
	operand
	included bool
}

// operand is a value in a cell, or one that a table is asked about.
type operand struct {
	text string
	// number is nil, and date zero, unless the text reads as one.
	number any
	date   time.Time
}

// yearFirst also takes a date as a Chinese spreadsheet saves it.
var yearFirst = regexp.MustCompile(`^(\d{4})[-/](\d\d?)[-/](\d\d?)$`)

func operandOf(text string) operand {
	o, plain := operand{text: text}, plainDigits(text)
	if number, err := values.ParseNumber(plain); err == nil {
		o.number = number
	} else if yearFirst.MatchString(plain) {
		o.date, _ = time.Parse("2006-1-2", strings.ReplaceAll(plain, "/", "-")) // One that does not exist stays text.
	}
	return o
}

// plainDigits replaces full-width digits, points and signs.
func plainDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '－' && r <= '９' {
			return r - '０' + '0'
		}
		return r
	}, text)
}

// input is a value that a table is asked about.
type input struct {
	operand
	value any
}

func inputOf(value any) input { return input{operandOf(values.Text(value)), value} }

// equals compares text as text, so that "007" is not "7", and numbers by their value.
func (in input) equals(cell operand) bool {
	switch in.value.(type) {
	case string:
		return in.text == cell.text || !in.date.IsZero() && in.date.Equal(cell.date)
	case bool:
		return strings.EqualFold(in.text, cell.text)
	}
	order, bothNumbers := values.CompareNumbers(in.number, cell.number)
	return bothNumbers && order == 0
}

// compare reports false unless both are numbers or both dates.
func (o operand) compare(other operand) (order int, ok bool) {
	if !o.date.IsZero() && !other.date.IsZero() {
		return o.date.Compare(other.date), true
	}
	return values.CompareNumbers(o.number, other.number)
}

func (c *condition) holds(in input) bool {
	if c.values != nil {
		return in.value != nil && slices.ContainsFunc(c.values, in.equals) != c.negated
	}
	return c.lower.admits(in, +1) && c.upper.admits(in, -1)
}

// admits reports whether a value lies on one side of the bound. No bound admits everything.
func (b *bound) admits(in input, side int) bool {
	if b == nil {
		return true
	}
	order, ok := in.compare(b.operand)
	return ok && (order == side || order == 0 && b.included)
}

var (
	// What a Chinese keyboard or a spreadsheet's autocorrection makes of the signs.
	plainSigns = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "＜", "<", "＞", ">", "＝", "=", "（", "(", "）", ")",
		"【", "[", "】", "]", "…", "..")
	comparison   = regexp.MustCompile(`(?s)^(<=|>=|!=|<>|<|>|=)\s*(.*)$`)
	rangePattern = regexp.MustCompile(`(?s)^([(\[\]]?)\s*(.*?)\s*\.\.\s*(.*?)\s*([)\[\]]?)$`)
	// A list such as 100,200 may be meant, but hardly 5,000.
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})*,0\d\d(,\d{3})*(\.\d+)?$`)
	listedValue   = regexp.MustCompile(`^\s*(?:"([^"]*)"|([^",，][^,，\n]*?))\s*(?:[,，\n]\s*|$)`)
	// A spreadsheet may save a date with its day or its month first, and nothing says which.
	localDate = regexp.MustCompile(`^(\d\d?[-/.]\d\d?[-/.](19|20)\d\d|\d\d?/\d\d?/\d\d|` +
		`\d\d?[- ]` + monthName + `[- ]\d+|` + monthName + ` \d\d?, \d{4})$`)
)

const monthName = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`

func parseCondition(cell string) (condition, error) {
	if cell == "" || cell == "-" {
		return condition{}, nil
	}
	cell = strings.ReplaceAll(cell, "\u00a0", " ")
	plain := plainSigns.Replace(cell)
	if parts := comparison.FindStringSubmatch(plain); parts != nil {
		return parseComparison(parts[1], parts[2])
	}
	if cell[0] != '"' && strings.Contains(plain, "..") {
		return parseRange(rangePattern.FindStringSubmatch(plain))
	}
	if bracketedPair.MatchString(plain) {
		return condition{}, errBadRange
	}
	return parseValues(cell)
}

// bracketedPair finds a range as mathematics writes it.
var bracketedPair = regexp.MustCompile(`^[(\[]\s*-?[\d.]+\s*[-,;，]\s*-?[\d.]+\s*[)\]]$`)

func parseComparison(sign, rest string) (condition, error) {
	if strings.IndexAny(rest, "<>=") == 0 {
		return condition{}, errors.New("write a comparison with <, <=, >, >=, = or !=")
	}
	if sign == "=" || sign == "!=" || sign == "<>" {
		listed, err := parseValues(rest)
		listed.negated = sign != "="
		return listed, err
	}
	limit, err := parseBound(rest, len(sign) == 2)
	if sign[0] == '<' {
		return condition{upper: limit}, err
	}
	return condition{lower: limit}, err
}

var errBadRange = errors.New("write a range like [100..500] or (500..1000], where a square bracket includes its end")

func parseRange(parts []string) (condition, error) {
	opening, from, to, closing := parts[1], parts[2], parts[3], parts[4]
	if from == "" || to == "" || to[0] == '.' || (opening == "") != (closing == "") {
		return condition{}, errBadRange
	}
	lower, err := parseBound(from, opening == "[" || opening == "")
	if err != nil {
		return condition{}, err
	}
	upper, err := parseBound(to, closing == "]" || closing == "")
	if err != nil {
		return condition{}, err
	}
	order, ok := lower.compare(upper.operand)
	if !ok || order > 0 || order == 0 && (!lower.included || !upper.included) {
		return condition{}, errors.New("nothing lies in this range; give two numbers or two dates, the lower first")
	}
	return condition{lower: lower, upper: upper}, nil
}

var errBadNumber = errors.New(
	"write a number like 5000 or 2.5, without separators, needless zeros or a currency, or a date like 2030-01-31",
)

func parseBound(text string, included bool) (*bound, error) {
	limit := operandOf(text)
	if limit.number == nil && limit.date.IsZero() || pointOfThousands.MatchString(text) {
		return nil, errBadNumber
	}
	return &bound{limit, included}, nil
}

// parseValues reads values between commas or on lines of their own. One in double quotes is taken as it is.
func parseValues(text string) (listed condition, err error) {
	if groupedNumber.MatchString(text) {
		return condition{}, errBadNumber
	}
	if localDate.MatchString(text) {
		return condition{}, errors.New("write a date like 2030-01-31, or put double quotes around it if it is a code")
	}
	for text != "" || listed.values == nil {
		parts := listedValue.FindStringSubmatch(text)
		if parts == nil || strings.IndexAny(plainSigns.Replace(parts[2]), "<>") == 0 {
			return condition{}, errors.New(
				"write values between commas, each in double quotes if it holds a comma; a comparison needs a row of its own")
		}
		listed.values = append(listed.values, operandOf(parts[1]+parts[2]))
		text = text[len(parts[0]):]
	}
	return listed, nil
}
