package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/internal/core/blobs"
)

// byteSize is the value of a flag such as 50MiB.
type byteSize int64

var sizeUnits = map[string]int64{
	"": 1, "b": 1, "bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
}

func (s *byteSize) Set(text string) error {
	unit := strings.TrimLeft(text, "0123456789")
	factor := sizeUnits[strings.ToLower(strings.TrimSpace(unit))]
	number, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 64)
	if err != nil || factor == 0 || number < 1 || number > math.MaxInt64/factor {
		return errors.New("write a whole number of bytes, KiB, MiB or GiB, such as 50MiB")
	}
	*s = byteSize(number * factor)
	return nil
}

func (s *byteSize) String() string { return blobs.SizeText(int64(*s)) }

func (*byteSize) Type() string { return "size" }
