package expression

import (
	"regexp"
	"strings"
)

// jsonSurcharge is for each step of a value that is written as JSON.
const jsonSurcharge = 4

// surcharges holds, for the functions that are slow for their size, the further work for each step of their arguments.
var surcharges = map[string]int{
	"text": jsonSurcharge, "string": jsonSurcharge + 1, "toJSON": 2 * jsonSurcharge, "plus": jsonSurcharge,
	"looseEqual": jsonSurcharge, "looseCompare": jsonSurcharge,
	"keys": 2, "values": 2, "toPairs": 2, "median": 1, "max": 1, "min": 1, "upper": 1, "lower": 1, "date": 1,
	"list": 14, "split": 14, "splitAfter": 14, "replace": 2, "trim": 4, "duration": 3,
}

// readsNumbers holds the functions that may read a text as a number.
var readsNumbers = map[string]bool{"number": true, "int": true, "float": true, "looseEqual": true, "looseCompare": true}

const (
	// exactNumberWork is for a number that takes more than a machine word to read exactly.
	exactNumberWork = 400
	durationWork    = 120
	decoderWork     = 30
)

// payForArguments pays for what a function does with its arguments.
func (r *run) payForArguments(name string, args []any) {
	r.weighAt(surcharges[name], args, -1)
	if !readsNumbers[name] {
		return
	}
	for _, arg := range args {
		text, _ := arg.(string)
		text = strings.TrimSpace(text)
		numeric := text != "" && strings.IndexByte("+-.0123456789", text[0]) >= 0
		if numeric && (len(text) > 12 || strings.ContainsAny(text, "eE")) {
			r.charge(exactNumberWork + len(text))
		}
	}
}

// exactNumber finds the numbers in JSON that are slow to read: with an exponent, or with very many digits.
var exactNumber = regexp.MustCompile(`(?:\d[eE][+-]?\d+|\d{12}\.\d+|\d{19})(?:[,\]}\s]|$)`)

// payForJSON pays for decoding a text.
func (r *run) payForJSON(source string) {
	r.spend(len(source))
	r.charge(decoderWork + 2*len(source))
	r.charge(exactNumberWork * len(exactNumber.FindAllStringIndex(source, -1)))
}
