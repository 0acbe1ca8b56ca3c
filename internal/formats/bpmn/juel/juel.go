// Package juel translates the expression language of Activiti, Flowable and
// Camunda 7 into ours, keeping its coercions.
package juel

import (
	"regexp"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// IsDynamic reports whether the text holds an expression.
func IsDynamic(text string) bool { return strings.Contains(text, "${") || strings.Contains(text, "#{") }

// Translate reads text with any number of ${...} or #{...} in it. One
// expression alone keeps the type of its value; anything else gives a string.
func Translate(source string) (term.Term, error) { return new(Reader).Translate(source) }

// Reader translates with a mapping, and notes what it meets.
type Reader struct {
	// Map holds, under "bean.method", an expression of ours with $1, $2 and so on for the arguments.
	Map map[string]model.Expression
	// Mapped is set once it has been used.
	Mapped bool
	// Getters are the methods that were read as members of an object.
	Getters []string
	// Uses are the variables, in the order in which they were first read.
	Uses []*Use

	used map[string]*Use
}

// Translate is the function of that name, with the reader's mapping.
func (r *Reader) Translate(source string) (term.Term, error) {
	p := parser{term.Scanner{Rest: source}, r}
	return p.Result(p.template(""))
}

var setter = regexp.MustCompile(`^[$#]\{\s*(?:execution|task|task\.execution)\.setVariable\(`)

// Assignment reads ${execution.setVariable('name', value)}, and reports whether the source is just that.
func (r *Reader) Assignment(source string) (name string, value term.Term, is bool) {
	opening := setter.FindString(source)
	p := parser{term.Scanner{Rest: source[len(opening):]}, r}
	arguments := p.Sequence(p.expression, ")")
	p.Expect("}")
	if opening == "" || len(arguments) != 2 || !p.AtEnd() {
		return "", value, false
	}
	name, is = arguments[0].Text()
	value, err := p.Result(arguments[1])
	return name, value, is && err == nil
}

// TranslateList reads templates with commas between them, and leaves out empty ones.
func (r *Reader) TranslateList(source string) ([]term.Term, error) {
	p := parser{term.Scanner{Rest: source}, r}
	var items []term.Term
	for !p.AtEnd() {
		if p.Take(",") != "" {
			continue
		}
		item, err := p.Result(p.template(","))
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// Variable reads a process variable, or what stands for it here.
func Variable(name string) term.Term {
	if builtin, ok := loopVariables[name]; ok {
		return term.Builtin(term.Number, builtin)
	}
	return term.Variable(name)
}

var loopVariables = map[string]string{
	"nrOfInstances":          "eachTotal",
	"nrOfCompletedInstances": "eachDone",
	"nrOfActiveInstances":    "eachActive",
}

// template reads to the end, or to a separator outside any expression.
func (p *parser) template(separator string) term.Term {
	var pieces []term.Term
	for {
		text := p.text(separator)
		last := !p.opens()
		if last && separator != "" {
			text = strings.TrimSpace(text)
		}
		if text != "" || last && len(pieces) == 0 {
			pieces = append(pieces, term.Constant(text))
		}
		if last {
			break
		}
		p.Rest = p.Rest[2:]
		pieces = append(pieces, p.expression())
		p.Expect("}")
	}
	whole := pieces[0]
	for _, piece := range pieces[1:] {
		whole = term.Binary(term.String, whole.As(term.String, "text"), "+", piece.As(term.String, "text")).
			JoinedFrom(whole, piece)
	}
	return whole
}

func (p *parser) text(separator string) string {
	var text strings.Builder
	for p.Rest != "" && !p.opens() && p.Rest[:1] != separator {
		if strings.HasPrefix(p.Rest, `\${`) || strings.HasPrefix(p.Rest, `\#{`) {
			p.Rest = p.Rest[1:]
		}
		text.WriteByte(p.Rest[0])
		p.Rest = p.Rest[1:]
	}
	return text.String()
}

func (p *parser) opens() bool {
	return strings.HasPrefix(p.Rest, "${") || strings.HasPrefix(p.Rest, "#{")
}
