package formats

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var declaredEncoding = regexp.MustCompile(`^(\s*<\?xml[^>]*?\sencoding\s*=\s*["'])([^"']*)`)

// Text gives a file as an editor holds it: in UTF-8, with plain line ends. It goes by a byte-order mark, then by an XML
// declaration, and takes what else is not UTF-8 for Latin-1. It reports false for a file that is not text.
func Text(file []byte) (string, bool) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encodingOf(file).NewDecoder()), file)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", false
	}
	return DeclareUTF8(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))), true
}

// encodingOf is that of a file without a byte-order mark.
func encodingOf(file []byte) encoding.Encoding {
	switch bytes.IndexByte(file[:min(2, len(file))], 0) {
	case 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case 1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	if found := declaredEncoding.FindSubmatch(file); found != nil {
		// What could be read this far is not UTF-16, whatever it says.
		declared, name := charset.Lookup(string(found[2]))
		if declared != nil && !strings.HasPrefix(name, "utf-") {
			return declared
		}
	}
	if utf8.Valid(file) {
		return encoding.Nop
	}
	return charmap.Windows1252
}

// DeclareUTF8 corrects the XML declaration of a text that was copied from a file in another encoding.
func DeclareUTF8(text string) string {
	found := declaredEncoding.FindStringSubmatch(text)
	if found == nil || strings.EqualFold(found[2], "UTF-8") {
		return text
	}
	return found[1] + "UTF-8" + text[len(found[0]):]
}
