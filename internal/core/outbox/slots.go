package outbox

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/flowledger/flowledger/events"
)

// A slot holds JSON, which is compressed if it is longer than this.
const plainBytes = 8 << 10

var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // It fails only for a level that does not exist.
	return compressor
}}

// readSlot gives the zero value for a slot that is empty.
func readSlot[T any](ctx context.Context, slots events.Slots, name string) (value T, version int, err error) {
	data, version, err := slots.ReadSlot(ctx, name)
	if err != nil || len(data) == 0 {
		return value, version, err
	}
	var text io.Reader = bytes.NewReader(data)
	if !json.Valid(data) {
		text, err = gzip.NewReader(text)
	}
	if err == nil {
		err = json.NewDecoder(text).Decode(&value)
	}
	if err != nil {
		return value, 0, fmt.Errorf("the slot %q is damaged: %w", name, err)
	}
	return value, version, nil
}

func writeSlot[T any](ctx context.Context, slots events.Slots, name string, version int, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if len(data) > plainBytes {
		data = compress(data)
	}
	return slots.WriteSlot(ctx, name, version, data)
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	// Writing to memory cannot fail.
	_, _ = compressor.Write(data)
	_ = compressor.Close()
	return packed.Bytes()
}
