package bpmn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// decision makes an assignment of a task that asks for a DMN decision, if the mapping has that one's results.
func (b *body) decision(s *step) (isMapped bool) {
	e := s.element
	id := e.setting("decisionRef")
	for field := range e.extensions("field") {
		if field.attr("name") == "decisionTableReferenceKey" {
			id = cmp.Or(field.attr("stringValue"), field.first(vendor, "string").text())
		}
	}
	results := map[string]model.Expression{}
	for name, source := range b.mapping {
		if result, isOfIt := strings.CutPrefix(name, "decision:"+id+":"); isOfIt {
			results[result] = source
		}
	}
	if len(results) == 0 {
		return false
	}
	s.Type, s.Values = model.Set, results
	if name := e.setting(resultVariable); name != "" {
		s.Values = nil
		foreign.Assign(&s.Values, name, shaped(results, e.setting("mapDecisionResult")))
	}
	e.setting("type")
	return true
}

// shaped is the result as Camunda's mapDecisionResult gives it. Where all results are nil, no rule has matched.
func shaped(results map[string]model.Expression, shape string) term.Term {
	var entries []term.Term
	var first, anyOne term.Term
	for i, name := range slices.Sorted(maps.Keys(results)) {
		value := term.Verbatim(results[name])
		entries = append(entries, term.Entry(name, value))
		if i == 0 {
			first, anyOne = value, value
		} else {
			anyOne = term.Coalesce(anyOne, value)
		}
	}
	unmatched := term.Binary(term.Bool, anyOne, "==", term.Constant(nil))
	switch shape {
	case "singleEntry":
		return first
	case "singleResult":
		return term.If(unmatched, term.Constant(nil), term.Object(entries...))
	case "collectEntries":
		return term.If(unmatched, term.List(), term.List(first))
	}
	return term.If(unmatched, term.List(), term.List(term.Object(entries...)))
}
