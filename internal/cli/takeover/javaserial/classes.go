package javaserial

import (
	"encoding/binary"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
)

// object is what was written for one: its fields, and what its classes added after them.
type object struct {
	fields map[string]any
	values []any
	bytes  []byte
}

type converter func(*object) (any, error)

var converters = map[string]converter{
	"java.lang.Boolean": member("value"), "java.lang.Character": member("value"), "java.lang.Byte": member("value"),
	"java.lang.Short": member("value"), "java.lang.Integer": member("value"), "java.lang.Long": member("value"),
	"java.lang.Float": member("value"), "java.lang.Double": member("value"),
	"java.math.BigInteger": bigInteger, "java.math.BigDecimal": bigDecimal, "java.util.Date": date,

	"java.util.ArrayList": list, "java.util.LinkedList": list, "java.util.HashSet": list, "java.util.LinkedHashSet": list,
	"java.util.Collections$EmptyList": list, "java.util.Collections$EmptySet": list,
	"java.util.Collections$SingletonList": singleton, "java.util.Collections$SingletonSet": singleton,
	"java.util.Arrays$ArrayList": member("a"), "java.util.Collections$UnmodifiableList": member("c"),
	"java.util.Collections$UnmodifiableSet": member("c"), "java.util.Collections$UnmodifiableMap": member("m"),
	"java.util.HashMap": pairs, "java.util.LinkedHashMap": pairs, "java.util.TreeMap": pairs,
	"java.util.Collections$EmptyMap": pairs, "java.util.CollSer": immutable,
}

func member(name string) converter {
	return func(o *object) (any, error) { return o.fields[name], nil }
}

func list(o *object) (any, error) { return append([]any{}, o.values...), nil }

func singleton(o *object) (any, error) { return []any{o.fields["element"]}, nil }

func pairs(o *object) (any, error) {
	entries := map[string]any{}
	for pair := range slices.Chunk(o.values, 2) {
		key, isText := pair[0].(string)
		if !isText || len(pair) < 2 {
			return nil, errors.New("it holds a map whose keys are not texts")
		}
		entries[key] = pair[1]
	}
	return entries, nil
}

// immutable is what List.of, Set.of and Map.of are written as.
func immutable(o *object) (any, error) {
	const mapTag = 3
	if tag, _ := o.fields["tag"].(int); tag&0xff == mapTag {
		return pairs(o)
	}
	return list(o)
}

func date(o *object) (any, error) {
	if len(o.bytes) != 8 {
		return nil, errDamaged
	}
	return time.UnixMilli(int64(binary.BigEndian.Uint64(o.bytes))).UTC().Format(time.RFC3339Nano), nil
}

var errInexact = errors.New("it holds a number with more digits than a variable can keep")

func bigInteger(o *object) (any, error) {
	magnitude, _ := o.fields["magnitude"].([]byte)
	number := new(big.Int).SetBytes(magnitude)
	if sign, _ := o.fields["signum"].(int); sign < 0 {
		number.Neg(number)
	}
	if !number.IsInt64() {
		return nil, errInexact
	}
	return int(number.Int64()), nil
}

func bigDecimal(o *object) (any, error) {
	digits, isWhole := o.fields["intVal"].(int)
	scale, isScaled := o.fields["scale"].(int)
	if !isWhole || !isScaled {
		return nil, errDamaged
	}
	number, err := values.ParseNumber(strconv.Itoa(digits) + "e" + strconv.Itoa(-scale))
	if err != nil {
		return nil, errInexact
	}
	return number, nil
}

// widen gives the float64 that prints like a float32, so that 0.1f stays 0.1.
func widen(number float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(number), 'g', -1, 32), 64) // It was just written.
	return wide
}
