// Package javascript translates a single JavaScript expression, as other engines'
// files hold them, into our expression language.
package javascript

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
)

// Getter gives what a call such as getTotal() or getInput("Total") reads, and
// reports whether it knows the function. With no function, it is asked for a bare name.
type Getter func(function string, arguments []string) (term.Term, bool)

// Translate reads one expression, perhaps in "return ...;".
func Translate(source string, getter Getter) (term.Term, error) {
	p := parser{Scanner: term.Scanner{Rest: source}, getter: getter}
	p.comments()
	p.Take("return")
	value := term.Constant(nil)
	if !p.AtEnd() {
		value = p.expression()
	}
	p.Take(";")
	p.comments()
	if !p.AtEnd() {
		p.tooMuch()
	}
	return p.Result(value)
}

// tooMuch stands in for syntax errors, which only a parser of all JavaScript
// could tell from what we leave out.
func (p *parser) tooMuch() term.Term {
	return p.Refuse(
		"only one expression over getters, literals and operators is translated, and %.20q is more; "+
			"move the script to a worker",
		p.Rest)
}

func (p *parser) comments() {
	for {
		switch p.Take("//", "/*") {
		case "//":
			_, p.Rest, _ = strings.Cut(p.Rest, "\n")
		case "/*":
			_, p.Rest, _ = strings.Cut(p.Rest, "*/")
		default:
			return
		}
	}
}

func (p *parser) template() term.Term {
	whole := term.Constant(p.text("`", "${"))
	for strings.HasPrefix(p.Rest, "${") {
		p.Rest = p.Rest[2:]
		whole = plus(whole, p.expression())
		p.Expect("}")
		if text := p.text("`", "${"); text != "" {
			whole = plus(whole, term.Constant(text))
		}
	}
	p.Expect("`")
	return whole
}

func (p *parser) quoted(quote string) string {
	text := p.text(quote, quote)
	p.Expect(quote)
	return text
}

// text reads up to either mark, undoing escapes.
func (p *parser) text(mark, otherMark string) string {
	var text strings.Builder
	for p.Rest != "" && !strings.HasPrefix(p.Rest, mark) && !strings.HasPrefix(p.Rest, otherMark) {
		next := p.Rest[0]
		p.Rest = p.Rest[1:]
		switch {
		case next == '\\' && p.Rest != "":
			text.WriteString(p.escape())
		case next != '\r':
			text.WriteByte(next)
		}
	}
	return text.String()
}

var escapes = map[string]string{
	"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\x00", "\n": "", "\r": "",
}

func (p *parser) escape() string {
	letter := p.Rest[:1]
	p.Rest = p.Rest[1:]
	switch {
	case letter == "x":
		return string(p.hex(2))
	case letter == "u" && strings.HasPrefix(p.Rest, "{"):
		p.Rest = p.Rest[1:]
		code := p.hex(strings.IndexByte(p.Rest, '}'))
		p.Expect("}")
		return string(code)
	case letter == "u":
		code := p.hex(4)
		if utf16.IsSurrogate(code) && strings.HasPrefix(p.Rest, `\u`) {
			p.Rest = p.Rest[2:]
			code = utf16.DecodeRune(code, p.hex(4))
		}
		return string(code)
	case letter == "\r":
		p.Rest = strings.TrimPrefix(p.Rest, "\n")
	}
	if meaning, ok := escapes[letter]; ok {
		return meaning
	}
	return letter
}

func (p *parser) hex(length int) rune {
	if 0 < length && length <= len(p.Rest) {
		if code, err := strconv.ParseUint(p.Rest[:length], 16, 21); err == nil {
			p.Rest = p.Rest[length:]
			return rune(code)
		}
	}
	p.Unexpected("hexadecimal digits")
	return 0
}
