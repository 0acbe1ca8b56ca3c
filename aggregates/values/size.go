package values

import (
	"encoding/json"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/flowledger/flowledger/model"
)

// Size is how many bytes a value takes as JSON in the log, and never fewer. It allocates
// nothing for a canonical value.
func Size(value any) int {
	var digits [32]byte
	switch v := value.(type) {
	case nil:
		return len("null")
	case bool:
		return len(strconv.FormatBool(v))
	case int:
		return len(strconv.AppendInt(digits[:0], int64(v), 10))
	case float64:
		format := byte('f')
		if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
			format = 'e'
		}
		return len(strconv.AppendFloat(digits[:0], v, format, -1, 64))
	case string:
		return stringSize(v)
	case []any:
		if v == nil {
			return len("null")
		}
		size := punctuation(len(v))
		for _, element := range v {
			size += Size(element)
		}
		return size
	case map[string]any:
		return objectSize(v)
	case model.Variables:
		return objectSize(v)
	}
	data, _ := json.Marshal(value) // What does not encode takes no room.
	return len(data)
}

func objectSize(object map[string]any) int {
	if object == nil {
		return len("null")
	}
	size := punctuation(len(object))
	for key, member := range object {
		size += stringSize(key) + len(":") + Size(member)
	}
	return size
}

// punctuation counts the brackets and commas around so many elements.
func punctuation(elements int) int { return 1 + max(elements, 1) }

func stringSize(text string) int {
	size := len(`""`) + len(text)
	for i, r := range text {
		switch {
		case r == '"', r == '\\', r == '\n', r == '\r', r == '\t':
			size++
		case r < ' ':
			size += len(`\u0000`) - 1
		case r == '\u2028', r == '\u2029':
			size += len(`\u2028`) - utf8.RuneLen(r)
		case r == utf8.RuneError:
			if _, width := utf8.DecodeRuneInString(text[i:]); width == 1 {
				size += len(`\ufffd`) - 1
			}
		}
	}
	return size
}
