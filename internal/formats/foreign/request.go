package foreign

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// NeedsConnection is the code of the warning that names a connection to make.
const NeedsConnection = "needs_connection"

// Request is an HTTP call as another engine's file has it.
type Request struct {
	// Method is empty for GET.
	Method string
	// URL and Body may be worked out at run time. Body is of the kind Nil if there is none.
	URL, Body   term.Term
	ContentType string
	// Headers are the names of the others. Their values may be secrets, and stay out of the model.
	Headers []string
}

// Call makes a node an http node, and warns of the connection that it needs. With an error it changes nothing.
func (d *Draft) Call(node *model.Node, line int, r Request) error {
	call := model.Node{Method: strings.ToUpper(r.Method)}
	if call.Method == "" {
		call.Method = "GET"
	}
	if !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}, call.Method) {
		return fmt.Errorf("the method %.20q cannot be sent here; use GET, POST, PUT, PATCH, DELETE or HEAD", r.Method)
	}
	address := templateOf(r.URL)
	to, rest, err := address.destination()
	if err != nil {
		return err
	}
	rest, _, _ = strings.Cut(rest, "#")
	path, query, _ := strings.Cut(rest, "?")
	if err := address.query(&call, query); err != nil {
		return err
	}
	address.path(&call, path)

	headers := slices.Clone(r.Headers)
	if to.hasPassword {
		headers = append(headers, "Authorization")
	}
	if r.Body.Kind != term.Nil {
		isJSON := r.ContentType == "" || strings.Contains(strings.ToLower(r.ContentType), "json")
		body := r.Body.As(term.String, "text")
		if isJSON {
			body = jsonBody(r.Body)
		} else {
			headers = append(headers, fmt.Sprintf("Content-Type: %.80s", r.ContentType))
		}
		call.Body = body.Expression()
	}
	node.Type, node.Connection, node.Method, node.Backoff = model.HTTP, to.connection, call.Method, Backoff
	node.Path, node.Inputs, node.Query, node.Body = call.Path, call.Inputs, call.Query, call.Body
	slices.Sort(headers)
	withHeaders := ""
	if len(headers) > 0 {
		withHeaders = fmt.Sprintf(" and the headers of the original (%.300s)", strings.Join(slices.Compact(headers), ", "))
	}
	d.Warn(NeedsConnection, node.ID, line, "make the connection %q, with %s%s", to.connection, to.url, withHeaders)
	return nil
}

// destination is the part of a URL that becomes a connection.
type destination struct {
	// url says what the connection's is to be.
	connection, url string
	hasPassword     bool
}

var (
	fixedOrigin = regexp.MustCompile(`^(?i:(https?)://)([^/?#]*@)?([\pL\d._:\[\]-]{1,120})([/?#]|$)`)
	givenOrigin = regexp.MustCompile(`^(` + mark.String() + `)/`)
	notInID     = regexp.MustCompile(`[^\pL\d._]+`)
)

// destination also gives the text after it.
func (t template) destination() (destination, string, error) {
	idOf := func(text string) string {
		return fmt.Sprintf("%.120s", strings.Trim(notInID.ReplaceAllString(text, "-"), "-."))
	}
	if found := fixedOrigin.FindStringSubmatch(t.text); found != nil {
		origin := strings.ToLower(found[1] + "://" + found[3])
		to := destination{idOf(strings.ToLower(found[3])), "the URL " + origin, found[2] != ""}
		return to, t.text[len(found[0])-len(found[4]):], nil
	}
	if found := givenOrigin.FindStringSubmatch(t.text); found != nil {
		source := string(t.part(found[1]).Expression())
		to := destination{connection: idOf(source), url: fmt.Sprintf("the URL that `%.80s` stood for", source)}
		return to, t.text[len(found[1]):], nil
	}
	return destination{}, "", errors.New("the URL does not begin with a fixed host, and a connection has one; " +
		"write it like https://erp.example.com/orders, with variables only after the host")
}

var plainName = regexp.MustCompile(`^\w{1,40}$`)

func (t template) path(call *model.Node, path string) {
	path = strings.NewReplacer("{", "%7B", "}", "%7D").Replace(path)
	call.Path = mark.ReplaceAllStringFunc(path, func(marked string) string {
		value := t.part(marked)
		name := string(value.Expression())
		if !plainName.MatchString(name) {
			name = "part-" + strings.Trim(marked, markOpen+markShut)
		}
		Assign(&call.Inputs, name, value)
		return "{" + name + "}"
	})
}

func (t template) query(call *model.Node, query string) error {
	parameters, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if err != nil {
		return errors.New(`the URL's query has a "%" that begins no escape; write %25`)
	}
	for name, texts := range parameters {
		if mark.MatchString(name) {
			return errors.New("the name of a parameter in the URL is worked out at run time; write it out")
		}
		values := make([]term.Term, len(texts))
		for i, text := range texts {
			values[i] = t.fill(text)
		}
		if len(values) > 1 {
			values[0] = term.List(values...)
		}
		Assign(&call.Query, name, values[0])
	}
	return nil
}
