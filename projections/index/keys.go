package index

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

// A value's key is its kind, and then bytes that sort as values of that kind do.
const (
	booleanKind = 'b'
	numberKind  = 'n'
	textKind    = 't'
	timeKind    = 'w'
)

// longestKey holds any id, and keeps an entry within what PostgreSQL can index.
const longestKey = 512

// bounded is a text as it is, or its beginning and a digest.
func bounded(text string) string {
	if len(text) <= longestKey {
		return text
	}
	digest := sha256.Sum256([]byte(text))
	return strings.ToValidUTF8(text[:longestKey], "") + "…" + hex.EncodeToString(digest[:12])
}

// keyOf gives nil for what cannot be compared: nothing, a list or an object.
func keyOf(value any, of model.FieldType) []byte {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool([]byte{booleanKind}, v)
	case int:
		return strconv.AppendInt(numberKey(float64(v)), int64(v), 10)
	case float64:
		return strconv.AppendFloat(numberKey(v), v, 'f', -1, 64)
	case string:
		if of == model.TypeDateTime {
			if at, err := time.Parse(time.RFC3339Nano, v); err == nil {
				return timeKey(at)
			}
		}
		if v != "" {
			return append([]byte{textKind}, bounded(v)...)
		}
	}
	return nil
}

// numberKey sorts like the number. The digits that follow it keep sums exact.
func numberKey(number float64) []byte {
	bits := math.Float64bits(number)
	if number < 0 {
		bits = ^bits
	} else {
		bits |= 1 << 63
	}
	return binary.BigEndian.AppendUint64(append(make([]byte, 0, 24), numberKind), bits)
}

func timeKey(at time.Time) []byte {
	return at.UTC().AppendFormat([]byte{timeKind}, "2006-01-02T15:04:05.000000000Z")
}

// digitsOf gives the number in a key, if it holds one.
func digitsOf(key []byte) (digits string, isNumber bool) {
	const before = 1 + 8
	if len(key) <= before || key[0] != numberKind {
		return "", false
	}
	return string(key[before:]), true
}

// valueOf undoes keyOf, as far as a long text can be.
func valueOf(key []byte) any {
	if digits, isNumber := digitsOf(key); isNumber {
		number, _ := values.ParseNumber(digits) // It was a number.
		return number
	}
	switch {
	case len(key) == 0:
		return nil
	case key[0] == booleanKind:
		return string(key[1:]) == "true"
	case key[0] == timeKind:
		at, _ := time.Parse(time.RFC3339Nano, string(key[1:])) // It was a time.
		return at.Format(time.RFC3339Nano)
	}
	return string(key[1:])
}

// fold makes texts alike that differ in letter case, in width, or in how an accent is encoded. Neither store does
// that for every script.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFKC.String(text)))
}
