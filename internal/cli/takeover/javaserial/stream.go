// Package javaserial reads serialized Java values of the classes whose form the JDK documents: texts, numbers, dates,
// lists, sets and maps. It runs no code, and refuses any other class by name.
package javaserial

import (
	"bytes"
	"errors"
	"fmt"
	"math"
)

// The marks that begin each part of a stream, from the Java Object Serialization Specification.
const (
	markNull       = 0x70
	markReference  = 0x71
	markClass      = 0x72
	markObject     = 0x73
	markString     = 0x74
	markArray      = 0x75
	markBlock      = 0x77
	markEndOfBlock = 0x78
	markLongBlock  = 0x7a
	markLongString = 0x7c
	markEnum       = 0x7e

	firstHandle = 0x7e0000
	// writesMore is the flag of a class that writes data after its fields.
	writesMore = 0x01
)

const (
	maxDepth = 64
	// maxWeight bounds a value with everything that it refers to twice counted twice.
	maxWeight = 4 << 20
)

var magic = []byte{0xac, 0xed, 0, 5}

var (
	errDamaged  = errors.New("it is not a whole serialized Java value")
	errTooLarge = errors.New("it is too large, or nested too deeply")
)

// IsSerialized reports whether some bytes begin like a serialized value.
func IsSerialized(data []byte) bool { return bytes.HasPrefix(data, magic) }

// Decode gives a value as a variable: nil, a bool, a number, a text, a list or a map. A date is RFC 3339 text.
func Decode(data []byte) (any, error) {
	if !IsSerialized(data) {
		return nil, errDamaged
	}
	r := &reader{rest: data[len(magic):]}
	value := r.plain(r.value(0))
	if len(r.rest) > 0 {
		r.fail(errDamaged)
	}
	if r.err != nil {
		return nil, r.err
	}
	return value, nil
}

type class struct {
	name   string
	flags  byte
	fields []field
	parent *class
}

type field struct {
	name string
	kind byte
}

func (r *reader) value(depth int) any {
	r.weigh(1)
	if depth > maxDepth {
		r.fail(errTooLarge)
	}
	var read func() any
	switch mark := r.number(1); mark {
	case markNull:
		return nil
	case markReference:
		return r.reference().value
	case markString:
		read = func() any { return r.text(2) }
	case markLongString:
		read = func() any { return r.text(8) }
	case markObject, markArray, markEnum:
		of := r.class(depth)
		if of == nil {
			r.fail(errDamaged)
			return nil
		}
		read = func() any { return r.object(of, depth) }
		if mark == markArray {
			read = func() any { return r.array(of, depth) }
		}
	default:
		r.fail(errDamaged)
		return nil
	}
	h, before := r.newHandle(), r.weight
	h.value = read()
	h.weight, h.isWhole = r.weight-before, true
	return h.value
}

func (r *reader) class(depth int) *class {
	switch mark := r.number(1); {
	case mark == markNull:
		return nil
	case mark == markReference:
		return r.reference().class
	case mark != markClass || depth > maxDepth:
		r.fail(errDamaged)
		return nil
	}
	c := &class{name: r.text(2)}
	r.take(8) // Its serialVersionUID.
	h := r.newHandle()
	c.flags = byte(r.number(1))
	for count := r.number(2); count > 0 && r.err == nil; count-- {
		f := field{kind: byte(r.number(1)), name: r.text(2)}
		if f.kind == 'L' || f.kind == '[' {
			r.value(depth + 1) // The name of its type.
		}
		c.fields = append(c.fields, f)
	}
	r.more(&object{}, depth)
	c.parent = r.class(depth + 1)
	h.class, h.isWhole = c, true
	return c
}

func (r *reader) object(of *class, depth int) any {
	convert := converters[of.name]
	if convert == nil {
		r.fail(fmt.Errorf("it holds a Java object of the class %.200s", of.name))
		return nil
	}
	o := &object{fields: map[string]any{}}
	r.fill(o, of, depth)
	if r.err != nil {
		return nil
	}
	value, err := convert(o)
	if err != nil {
		r.fail(err)
	}
	return value
}

// fill reads what each of an object's classes wrote, the most general first.
func (r *reader) fill(o *object, of *class, depth int) {
	if of == nil || r.err != nil {
		return
	}
	r.weigh(1 + len(of.fields))
	r.fill(o, of.parent, depth)
	for _, f := range of.fields {
		o.fields[f.name] = r.typed(f.kind, depth)
	}
	if of.flags&writesMore != 0 {
		r.more(o, depth)
	}
}

// more reads the bytes and values that follow some fields.
func (r *reader) more(o *object, depth int) {
	for len(r.rest) > 0 {
		switch r.rest[0] {
		case markEndOfBlock:
			r.take(1)
			return
		case markBlock:
			r.take(1)
			o.bytes = append(o.bytes, r.take(r.number(1))...)
		case markLongBlock:
			r.take(1)
			o.bytes = append(o.bytes, r.take(r.number(4))...)
		default:
			o.values = append(o.values, r.value(depth+1))
		}
	}
	r.fail(errDamaged)
}

func (r *reader) array(of *class, depth int) any {
	length := r.number(4)
	if len(of.name) < 2 || of.name[0] != '[' {
		r.fail(errDamaged)
		return nil
	}
	if of.name == "[B" {
		r.weigh(int(length))
		return r.take(length)
	}
	list := []any{}
	for ; length > 0 && r.err == nil; length-- {
		r.weigh(1)
		list = append(list, r.typed(of.name[1], depth))
	}
	return list
}

// typed reads a field or an element, by the letter of its type.
func (r *reader) typed(kind byte, depth int) any {
	switch kind {
	case 'Z':
		return r.number(1) != 0
	case 'B':
		return int(int8(r.number(1)))
	case 'C':
		return string(rune(r.number(2)))
	case 'S':
		return int(int16(r.number(2)))
	case 'I':
		return int(int32(r.number(4)))
	case 'J':
		return int(r.number(8))
	case 'F':
		return widen(math.Float32frombits(uint32(r.number(4))))
	case 'D':
		return math.Float64frombits(r.number(8))
	}
	return r.value(depth + 1)
}

// plain refuses a value that holds what no variable can.
func (r *reader) plain(value any) any {
	switch v := value.(type) {
	case []byte:
		r.fail(errors.New("it holds raw bytes"))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			r.fail(errors.New("it holds a number that is not finite"))
		}
	case []any:
		for i := 0; i < len(v) && r.err == nil; i++ {
			r.plain(v[i])
		}
	case map[string]any:
		for _, member := range v {
			if r.err == nil {
				r.plain(member)
			}
		}
	}
	return value
}
