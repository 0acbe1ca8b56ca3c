package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/javascript"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func (f *file) reader() *juel.Reader { return &juel.Reader{Map: f.mapping} }

// translate reads JUEL. What needs the application's code becomes a job, if the element in hand has a place for one.
func (b *body) translate(what, source string) (term.Term, error) {
	return b.translateWith(b.reader(), what, source)
}

func (b *body) translateWith(reader *juel.Reader, what, source string) (term.Term, error) {
	t, err := reader.Translate(source)
	if answer, asked := b.askForJava(err, source); asked {
		reader.Uses = nil
		return answer, nil
	}
	if err == nil && len(reader.Getters) > 0 {
		b.Warn(foreign.Assumed, b.converting.ID, b.converting.element.line,
			"%.40s() is read as a member of a variable that holds a JSON object; if it is a bean's method, map it",
			reader.Getters[0])
	}
	return t, foreign.Quote(what, source, err)
}

func (b *body) askForJava(err error, source string) (answer term.Term, asked bool) {
	java, needsJava := errors.AsType[*juel.JavaError](err)
	if !needsJava || b.asking == nil {
		return answer, false
	}
	return b.ask(cmp.Or(java.Bean, "expression"), map[string]string{"expression": source}), true
}

// ask adds a job that works something out, and gives the variable that takes its answer.
func (b *body) ask(job string, inputs map[string]string) term.Term {
	inputs[resultVariable] = b.answerName()
	b.addJob(b.asking, "ask", job, inputs).answer = inputs[resultVariable]
	return term.Variable(inputs[resultVariable])
}

const resultVariable = "resultVariable"

// answerName gives a variable that no other job sets. The same file always gives the same names.
func (p *process) answerName() string {
	p.answers++
	return fmt.Sprint("_answer", p.answers)
}

// script translates one that is a single expression, and makes a job of any other.
func (b *body) script(reader *juel.Reader, format, source, resource string) (term.Term, error) {
	switch language := strings.ToLower(format); {
	case resource != "":
	case language == "juel":
		return b.translateWith(reader, "the script", source)
	case language == "groovy" && plainGroovy.MatchString(source):
		strict := strings.NewReplacer("==", "===", "!=", "!==").Replace(source)
		if t, err := javascript.Translate(strict, scriptVariables(reader)); err == nil {
			return t, nil
		}
	case slices.Contains([]string{"javascript", "js", "ecmascript", "nashorn"}, language):
		if t, err := javascript.Translate(source, scriptVariables(reader)); err == nil {
			return t, nil
		}
	}
	reader.Uses = nil
	if b.asking == nil {
		return term.Term{}, foreign.Quote("the script", source, errors.New("it is a script; write it as ${...}"))
	}
	return b.ask("script", map[string]string{"script": source, "scriptFormat": format, "resource": resource}), nil
}

// plainGroovy is a value, or one comparison of two. Anything more may read as JavaScript and mean something else.
var plainGroovy = regexp.MustCompile(strings.ReplaceAll(`^(?:return )?#(?:\s*(?:[=!<>]=|[<>])\s*#)?;?$`, "#",
	`(?:[\pL\d_.]+|'[^'=\\]*'|"[^"=$\\]*")`))

// notVariables are the keywords, the engine's own objects, and classes such as Math.
var notVariables = regexp.MustCompile(
	`^(|\p{Lu}.*|var|let|const|def|new|function|if|throw|typeof|this|import|execution|task|connector)$`)

func scriptVariables(reader *juel.Reader) javascript.Getter {
	return func(function string, arguments []string) (term.Term, bool) {
		if len(arguments) != 1 || function != "getVariable" && (function != "" || notVariables.MatchString(arguments[0])) {
			return term.Term{}, false
		}
		return reader.Read(arguments[0]), true
	}
}

// condition translates an element whose text must give a boolean. It also says what that reads.
func (b *body) condition(e *element) (term.Term, []*juel.Use, error) {
	source, reader := e.text(), b.reader()
	language := e.attr("language")
	var holds term.Term
	var err error
	switch {
	case source == "true" || source == "false":
		holds = term.Constant(source == "true")
	case juel.IsDynamic(source):
		holds, err = b.translateWith(reader, "the condition", source)
		if err == nil && holds.Kind != term.Bool && holds.Kind != term.Unknown {
			err = foreign.Quote("the condition", source,
				&term.SyntaxError{Message: "it never gives true or false; put all of it inside one ${...}"})
		}
	case language != "":
		holds, err = b.script(reader, language, source, e.setting("resource"))
	default:
		err = foreign.Quote("the condition", source, &term.SyntaxError{Message: "it is not JUEL; write it as ${...}"})
	}
	reader.NoteTested(holds)
	return holds, reader.Uses, err
}

// translateNow is for a place where no job can run first.
func translateNow(what, source string) (term.Term, error) {
	t, err := juel.Translate(source)
	return t, foreign.Quote(what, source, err)
}

// fixed translates text that has to be known when the model is saved.
func fixed(what, source string) (string, error) {
	const longest = 1 << 10
	if len(source) > longest {
		return "", fmt.Errorf("%s %.40q is longer than %d bytes; shorten it", what, source, longest)
	}
	t, err := translateNow(what, source)
	if text, ok := t.Text(); ok {
		return text, nil
	}
	if err == nil {
		err = fmt.Errorf("%s %.80q is worked out at run time, which is not possible here; write it out", what, source)
	}
	return string(foreign.Untranslated), err
}

// readMapping takes the entries of [api.Import] apart.
func readMapping(entries []string) (map[string]model.Expression, error) {
	mapping := map[string]model.Expression{}
	for _, entry := range entries {
		name, source, _ := strings.Cut(entry, "=")
		name, source = strings.TrimSpace(name), strings.TrimSpace(source)
		if source == "" || !strings.ContainsAny(name, ".:") {
			return nil, api.InvalidRequest.Errorf(`the mapping %.80q cannot be read; write it like "org.bossOf=manager($1)"`,
				entry)
		}
		mapping[name] = model.Expression(source)
	}
	return mapping, nil
}
