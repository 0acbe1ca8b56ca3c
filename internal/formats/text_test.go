package formats_test

import (
	"testing"

	"github.com/flowledger/flowledger/internal/formats"
)

func TestAFileIsReadAsTextInItsOwnEncoding(t *testing.T) {
	const inUTF8 = `<?xml version="1.0" encoding="UTF-8"?>`
	for file, want := range map[string]string{
		"":                      "",
		"\uFEFFné\r\n出差":        "né\n出差",
		"n\xe9":                 "né",
		"\xff\xfen\x00\xe9\x00": "né",
		"\xfe\xff\x00n\x00\xe9": "né",
		"n\x00\xe9\x00":         "né",
		"\x00n\x00\xe9":         "né",
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + "\xe9":      inUTF8 + "é",
		`<?xml version="1.0" encoding="GBK"?>` + "\xb3\xf6\xb2\xee": inUTF8 + "出差",
		`<?xml version="1.0" encoding="UTF-16"?>é`:                  inUTF8 + "é",
	} {
		if got, isText := formats.Text([]byte(file)); got != want || !isText {
			t.Errorf("%q is read as %q, not %q", file, got, want)
		}
	}
	if got, isText := formats.Text([]byte("PK\x03\x04\x00\x00")); isText {
		t.Errorf("an archive is read as %q", got)
	}
}
