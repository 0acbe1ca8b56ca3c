package foreign

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
)

// template is text in which a numbered mark stands for each part that is worked out at run time.
type template struct {
	text  string
	parts []term.Term
}

// The marks are characters for private use.
const markOpen, markShut = "\ue000", "\ue001"

var mark = regexp.MustCompile(markOpen + `\d+` + markShut)

func templateOf(t term.Term) template {
	var made template
	var text strings.Builder
	for _, piece := range t.Pieces() {
		if fixed, isFixed := piece.Text(); isFixed && !strings.Contains(fixed, markOpen) {
			text.WriteString(fixed)
			continue
		}
		text.WriteString(markOpen + strconv.Itoa(len(made.parts)) + markShut)
		made.parts = append(made.parts, piece)
	}
	made.text = strings.TrimSpace(text.String())
	return made
}

// part is what a mark stands for. An escape in the fixed text can look like a mark, and then stays text.
func (t template) part(marked string) term.Term {
	number, err := strconv.Atoi(strings.Trim(marked, markOpen+markShut))
	if err != nil || number >= len(t.parts) {
		return term.Constant(marked)
	}
	return t.parts[number]
}

// fill gives a stretch of the text as a term. A mark alone keeps the type of its value.
func (t template) fill(text string) term.Term {
	var pieces []term.Term
	marks := mark.FindAllString(text, -1)
	for i, fixed := range mark.Split(text, -1) {
		if fixed != "" || len(marks) == 0 {
			pieces = append(pieces, term.Constant(fixed))
		}
		if i < len(marks) {
			pieces = append(pieces, t.part(marks[i]))
		}
	}
	whole := pieces[0]
	for _, piece := range pieces[1:] {
		whole = term.Binary(term.String, whole.As(term.String, "text"), "+", piece.As(term.String, "text"))
	}
	return whole
}
