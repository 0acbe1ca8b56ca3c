package diagram

import (
	"encoding/xml"
	"strings"
)

const (
	font, smallFont = 12.5, 11.0
	lineHeight      = 14
	captionWidth    = 104
	labelWidth      = 116
)

// escape also replaces the characters that XML cannot hold.
func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder never fails.
	return escaped.String()
}

func isWide(r rune) bool { return r >= 0x2E80 }

// advance estimates a character's width in ems, since the font is the viewer's.
func advance(r rune) float64 {
	switch {
	case isWide(r), strings.ContainsRune("mwMW@%…", r):
		return 1
	case strings.ContainsRune("ijlft.,:;'|! ()", r):
		return 0.36
	case r >= 'A' && r <= 'Z':
		return 0.72
	}
	return 0.61
}

func widest(lines []string, size float64) (width float64) {
	for _, line := range lines {
		ems := 0.0
		for _, r := range line {
			ems += advance(r)
		}
		width = max(width, ems*size)
	}
	return width
}

// wrap breaks text between words, or anywhere in Chinese, and ends with an ellipsis what does not fit.
func wrap(text string, width, size float64, maxLines int) (lines []string) {
	rest := []rune(strings.Join(strings.Fields(text), " "))
	for len(rest) > 0 {
		end, lastBreak := 0, 0
		for used := 0.0; end < len(rest); end++ {
			if rest[end] == ' ' || isWide(rest[end]) {
				lastBreak = end
			}
			used += advance(rest[end]) * size
			if used > width && end > 0 {
				break
			}
		}
		switch {
		case end == len(rest):
		case len(lines) >= maxLines-1:
			return append(lines, strings.TrimSpace(string(rest[:end-1]))+"…")
		case lastBreak > 0:
			end = lastBreak
		}
		lines = append(lines, strings.TrimSpace(string(rest[:end])))
		rest = rest[end:]
	}
	return lines
}
