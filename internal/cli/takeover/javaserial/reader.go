package javaserial

import (
	"encoding/binary"
	"errors"
	"unicode/utf16"
)

// reader reads zeros after its first failure, so that only the end and the loops need look at err.
type reader struct {
	rest    []byte
	handles []*handle
	weight  int
	err     error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err, r.rest = err, nil
	}
}

func (r *reader) weigh(weight int) {
	r.weight += weight
	if r.weight > maxWeight {
		r.fail(errTooLarge)
	}
}

func (r *reader) take(length uint64) []byte {
	if length > uint64(len(r.rest)) {
		r.fail(errDamaged)
		return nil
	}
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

func (r *reader) number(size uint64) uint64 {
	var padded [8]byte
	copy(padded[8-size:], r.take(size))
	return binary.BigEndian.Uint64(padded[:])
}

// text reads Java's modified UTF-8, in which each UTF-16 unit is encoded by itself.
func (r *reader) text(lengthSize uint64) string {
	var units []uint16
	for data := r.take(r.number(lengthSize)); len(data) > 0; {
		unit, size := uint16(data[0]), 1
		if unit >= 0xe0 {
			unit, size = unit&0x0f, 3
		} else if unit >= 0x80 {
			unit, size = unit&0x1f, 2
		}
		if size > len(data) {
			r.fail(errDamaged)
			break
		}
		for _, more := range data[1:size] {
			unit = unit<<6 | uint16(more&0x3f)
		}
		units, data = append(units, unit), data[size:]
	}
	r.weigh(len(units))
	return string(utf16.Decode(units))
}

// handle is something that a later part of the stream can refer to.
type handle struct {
	value   any
	class   *class
	weight  int
	isWhole bool
}

func (r *reader) newHandle() *handle {
	r.handles = append(r.handles, &handle{})
	return r.handles[len(r.handles)-1]
}

func (r *reader) reference() *handle {
	i := r.number(4) - firstHandle
	if i >= uint64(len(r.handles)) {
		r.fail(errDamaged)
		return &handle{}
	}
	if !r.handles[i].isWhole {
		r.fail(errors.New("it holds itself"))
	}
	r.weigh(r.handles[i].weight)
	return r.handles[i]
}
