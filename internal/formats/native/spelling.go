package native

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/model"
)

// This file reads the other spellings of a value, where its key leaves them only one meaning.

var (
	booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
	// decimal captures a number's minus sign, and its digits without leading zeros.
	decimal = regexp.MustCompile(`^(?:(-)|\+)?0*(\d+(?:\.\d+)?)$`)
)

func folded(written string) string { return strings.ToLower(strings.TrimSpace(written)) }

// normalSpelling gives the value of an enumerated type that was meant. Any other text stays as it was written.
func normalSpelling(t reflect.Type, written string) string {
	if known := fixedSchemas[t]; known != nil && slices.Contains(known.Enum, folded(written)) {
		return folded(written)
	}
	return written
}

// asNumber gives text that spells a number as that number, and any other value as it is.
func (v *value) asNumber() *value {
	parts := decimal.FindStringSubmatch(folded(v.text))
	if v.kind != text || parts == nil {
		return v
	}
	digits := parts[1] + parts[2]
	return &value{kind: number, line: v.line, text: digits, scalar: json.Number(digits)}
}

// normalizeDefault reads a default written as text by its field's type. What does not fit is left for validation.
func normalizeDefault(field *model.Field) {
	written, isText := field.Default.(string)
	if !isText {
		return
	}
	if flag, ok := booleans[folded(written)]; ok && field.Type == model.TypeBoolean {
		field.Default = flag
	}
	if field.Type == model.TypeInteger || field.Type == model.TypeNumber || field.Type == model.TypeDecimal {
		v := &value{kind: text, text: written, scalar: written}
		if data, err := v.asNumber().data("default"); err == nil {
			field.Default = data
		}
	}
}

// normalizeOutcomes reads a line's approve, reject or timeout in any case. After a scope or a call, "Reject" may be
// an outcome that the author named, so it stays.
func normalizeOutcomes(nodes []model.Node, lines []model.Line) {
	namesOutcomes := map[string]bool{}
	for i := range nodes {
		if kind := nodes[i].Type; kind == model.Scope || kind == model.Call || kind == model.Unsupported {
			namesOutcomes[nodes[i].ID] = true
		}
	}
	for i, line := range lines {
		outcome := model.Outcome(folded(string(line.On)))
		if !namesOutcomes[line.From] && (outcome == model.Approve || outcome == model.Reject || outcome == model.Timeout) {
			lines[i].On = outcome
		}
	}
}
