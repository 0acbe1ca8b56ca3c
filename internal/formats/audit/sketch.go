package audit

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

const (
	sketchRows = 4
	checkBytes = 4
)

// sketch sums up a set of any size in a few cells (an invertible Bloom table).
// If two sets differ in a few items, their sketches tell which. Sketches only
// name a fault: the seal's digest is what finds it.
type sketch struct {
	width int // of an item
	cells []byte
}

func newSketch(width, columns int) sketch {
	return sketch{width: width, cells: make([]byte, sketchRows*columns*(width+checkBytes))}
}

func (s sketch) clone() sketch { return sketch{s.width, slices.Clone(s.cells)} }

// Signs are bytes, since cells add modulo 256.
const plus, minus byte = 1, 255

// count adds an item and its checksum to one cell in each row, or takes them away.
func (s sketch) count(item []byte, sign byte) {
	sum := sha256.Sum256(item)
	size := s.width + checkBytes
	columns := len(s.cells) / size / sketchRows
	for row := range sketchRows {
		cell := s.cells[(row*columns+int(sum[checkBytes+row])%columns)*size:][:size]
		for i, b := range item {
			cell[i] += sign * b
		}
		for i, b := range sum[:checkBytes] {
			cell[s.width+i] += sign * b
		}
	}
}

// differ gives the items that only this sketch holds, and that only the other
// does. If there are too many to tell, it gives none.
func (s sketch) differ(other []byte) (extra, missing [][]byte) {
	rest := s.clone()
	for i := range rest.cells {
		rest.cells[i] -= other[i]
	}
	for range len(s.cells) / (s.width + checkBytes) {
		item, sign := rest.loneItem()
		if item == nil {
			break
		} else if sign == plus {
			extra = append(extra, item)
		} else {
			missing = append(missing, item)
		}
		rest.count(item, -sign)
	}
	if slices.Max(rest.cells) != 0 {
		return nil, nil
	}
	return extra, missing
}

// loneItem finds a cell that holds just one item.
func (s sketch) loneItem() ([]byte, byte) {
	for cell := range slices.Chunk(s.cells, s.width+checkBytes) {
		for _, sign := range []byte{plus, minus} {
			signed := slices.Clone(cell)
			for i := range signed {
				signed[i] *= sign
			}
			if sum := sha256.Sum256(signed[:s.width]); bytes.Equal(sum[:checkBytes], signed[s.width:]) {
				return signed[:s.width], sign
			}
		}
	}
	return nil, 0
}
