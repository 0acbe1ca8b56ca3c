package bpmn

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func (b *body) serviceTask(s *step) error {
	if b.decision(s) || b.mappedTask(s) {
		return nil
	}
	if s.element.setting("type") == "http" {
		err := b.httpTask(s)
		if err == nil {
			return nil
		}
		b.Warn(foreign.Assumed, s.ID, s.element.line, "it is a job and not an http node, since %v", err)
	}
	return b.service(s, s.element)
}

// mappedTask makes an assignment of a task whose expression the mapping translates.
func (b *body) mappedTask(s *step) bool {
	reader, e := b.reader(), s.element
	value, err := reader.Translate(e.setting("expression"))
	if err != nil || !reader.Mapped {
		return false
	}
	s.Type = model.Gateway
	if name := cmp.Or(e.setting(resultVariable), e.setting("resultVariableName")); name != "" {
		s.Type = model.Set
		foreign.Assign(&s.Values, name, value)
	}
	return true
}

var bean = regexp.MustCompile(`^[$#]\{\s*(.*?)\s*\}$`)

func jobType(e *element) string {
	return cmp.Or(e.setting("topic"), e.setting("type"), bean.ReplaceAllString(e.setting("delegateExpression"), "$1"),
		e.setting("class"), e.extension("connector").first(vendor, "connectorId").text(), implementation(e))
}

// implementation is the connector that Activiti 7 names so. The standard's own values name none.
func implementation(e *element) string {
	name := e.attr("implementation")
	if strings.HasPrefix(name, "##") || strings.Contains(name, "://") || slices.Contains(technologies, name) {
		return ""
	}
	return bean.ReplaceAllString(name, "$1")
}

var technologies = []string{"webService", "WebService", "unspecified", "Unspecified", "other", "Other"}

// instructions are the attributes that say what a task does. A worker gets them as they are written.
var instructions = []string{"expression", "decisionRef", "rules", "ruleVariablesInput", "resource"}

// service makes a job of what e, a task or a message event's definition, has its engine run.
func (b *body) service(s *step, e *element) (err error) {
	s.Type = model.Service
	if e != s.element && e.extension("connector") != nil {
		b.Warn(foreign.Dropped, s.ID, e.line, "the parameters of the event's connector are dropped; draw it as a send task")
	}
	s.Job, err = fixed("the job type", cmp.Or(jobType(e), s.ID))
	if err != nil {
		return err
	}
	texts := map[string]string{
		"script":       e.child("script").text(),
		"scriptFormat": e.attr("scriptFormat"),
		resultVariable: cmp.Or(e.setting(resultVariable), e.setting("resultVariableName")),
	}
	for _, name := range instructions {
		texts[name] = e.setting(name)
	}
	giveTexts(s.Node, texts)
	for field := range e.extensions("field") {
		foreign.Assign(&s.Inputs, field.attr("name"), b.fieldValue(s, field))
	}
	b.retries(s)
	b.Warn(foreign.NeedsWorker, s.ID, s.element.line, "<%s> needs a worker for jobs of the type %q", s.element.name, s.Job)
	return nil
}

// giveTexts makes inputs of a job of those texts that are not empty.
func giveTexts(job *model.Node, texts map[string]string) {
	for name, text := range texts {
		if text != "" {
			foreign.Assign(&job.Inputs, name, term.Constant(text))
		}
	}
}

func (b *body) fieldValue(s *step, field *element) term.Term {
	if source := cmp.Or(field.attr("expression"), field.first(vendor, "expression").text()); source != "" {
		return b.forWorker(s, field, source)
	}
	return term.Constant(cmp.Or(field.attr("stringValue"), field.first(vendor, "string").text()))
}

// forWorker translates a job's input. One that cannot be does not change the path, so the worker gets its text.
func (b *body) forWorker(s *step, input *element, source string) term.Term {
	value, err := b.reader().Translate(source)
	if err != nil {
		b.Warn(foreign.Assumed, s.ID, input.line, "the worker gets the input %.60q as it is written, since %v",
			input.attr("name"), err)
		return term.Constant(source)
	}
	return value
}

var retryCycle = regexp.MustCompile(`^R(\d{1,3})/(P[^/]+)$`)

func (b *body) retries(s *step) {
	s.Backoff = foreign.Backoff
	cycle := s.element.extension("failedJobRetryTimeCycle")
	if parts := retryCycle.FindStringSubmatch(cycle.text()); parts != nil {
		s.Attempts, _ = strconv.Atoi(parts[1])
		s.Backoff = model.Duration(parts[2])
	} else if cycle != nil {
		cycle.read = false
	}
}
