package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// httpFields are those of Flowable's HTTP task, each as a template.
type httpFields map[string]string

func (f httpFields) fixed(name string) (string, error) { return fixed("the field "+name, f[name]) }

// httpTask makes an http node of Flowable's HTTP task. With an error it has changed nothing.
func (b *body) httpTask(s *step) error {
	fields := httpFields{}
	for field := range s.element.extensions("field") {
		fields[field.attr("name")] = cmp.Or(field.attr("expression"), field.first(vendor, "expression").text(),
			field.attr("stringValue"), field.first(vendor, "string").text())
	}
	if hasHTTPHandler(s.element) || s.element.extension("inputOutput") != nil {
		return errors.New("it has a handler or parameters, which change its request")
	}
	request, requestFault := fields.request()
	outputs, outputsFault := fields.outputs(s.ID)
	if err := cmp.Or(requestFault, outputsFault); err != nil {
		return err
	}
	if err := b.Call(s.Node, s.element.line, request); err != nil {
		return err
	}
	s.Outputs = outputs
	// Flowable's clients take this as milliseconds.
	if millis, _ := strconv.Atoi(fields["requestTimeout"]); millis > 0 {
		s.Timeout = model.Duration(fmt.Sprint(min(millis, 600_000), "ms"))
	}
	b.retries(s)
	b.Warn(foreign.Assumed, s.ID, s.element.line, "only a 2xx goes on, whatever failStatusCodes, handleStatusCodes and "+
		"ignoreException say: a 5xx or no answer is tried again, and any other status throws HTTP_404 and so on")
	return nil
}

func hasHTTPHandler(e *element) bool {
	return e.extension("httpRequestHandler") != nil || e.extension("httpResponseHandler") != nil
}

func (f httpFields) request() (request foreign.Request, err error) {
	request.Method, err = f.fixed("requestMethod")
	if err != nil {
		return request, err
	}
	request.URL, err = juel.Translate(f["requestUrl"])
	if err != nil {
		return request, fmt.Errorf("requestUrl cannot be translated: %w", err) // It may hold a secret, so it is not quoted.
	}
	request.Body = term.Constant(nil)
	if f["requestBody"] != "" {
		request.Body, err = translateNow("the requestBody", f["requestBody"])
	}
	for line := range strings.Lines(f["requestHeaders"]) {
		name, value, isHeader := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		switch {
		case strings.EqualFold(name, "Content-Type"):
			request.ContentType = strings.TrimSpace(value)
		case isHeader:
			request.Headers = append(request.Headers, name)
		case name != "":
			request.Headers = append(request.Headers, "those that requestHeaders works out")
		}
	}
	return request, err
}

// outputs keep the answer in the variables that Flowable would.
func (f httpFields) outputs(id string) (map[string]model.Expression, error) {
	prefix, prefixFault := f.fixed("resultVariablePrefix")
	name, nameFault := f.fixed("responseVariableName")
	prefix = cmp.Or(prefix, id)
	name = cmp.Or(name, prefix+"ResponseBody")
	outputs := map[string]model.Expression{name: "text(response.body)"}
	if isTrue(f["saveResponseVariableAsJson"]) {
		outputs[name] = "response.body"
	}
	if isTrue(f["saveResponseParameters"]) {
		outputs[prefix+"ResponseStatusCode"] = "response.status"
	}
	return outputs, cmp.Or(prefixFault, nameFault)
}

var flowableStatusError = regexp.MustCompile(`^HTTP(\d{3})$`)

// renameStatusErrors gives errors like HTTP404 the names under which http nodes throw them, in a model that has one.
func renameStatusErrors(m *model.Model) {
	calls := false
	for node := range m.AllNodes() {
		calls = calls || node.Type == model.HTTP
	}
	for node := range m.AllNodes() {
		if calls {
			node.Error = flowableStatusError.ReplaceAllString(node.Error, "HTTP_$1")
		}
	}
}
