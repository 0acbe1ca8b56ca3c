package foreign

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func Unmarked(source []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(source), unicode.BOMOverride(transform.Nop))
}

// XMLDecoder reads a document in the encoding that it has a mark for, or declares.
func XMLDecoder(source []byte) *xml.Decoder {
	decoder := xml.NewDecoder(Unmarked(source))
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		// A byte-order mark has settled the encoding; and what could be read this far is not UTF-16.
		if source[0] >= 0xEF || strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return rest, nil
		}
		return charset.NewReaderLabel(label, rest)
	}
	return decoder
}
