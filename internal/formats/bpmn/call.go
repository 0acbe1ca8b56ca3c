package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

func (b *body) callActivity(s *step) error {
	e := s.element
	callee, err := fixed("the calledElement", e.attr("calledElement"))
	callee = unprefixed(callee)
	s.Type, s.DefinitionID, s.Version = model.Call, callee, model.Pin{Published: true}
	switch declared := b.declarations[callee]; {
	case err != nil:
		return err
	case e.setting("caseRef") != "":
		return fmt.Errorf("it calls the CMMN case %.60q, and cases do not run here; draw the case as a process",
			e.setting("caseRef"))
	case callee == "":
		return errors.New("the call activity names no process; give it a calledElement")
	case declared != nil && strings.HasPrefix(declared.name, "global"):
		return fmt.Errorf("a <%.40s> cannot be called here; draw the task itself", declared.name)
	case e.setting("calledElementType") == "id",
		e.setting("calledElementVersion") != "", e.setting("calledElementVersionTag") != "":
		return errors.New("the other engine's versions mean nothing here; call the process by its key alone")
	}
	s.InheritVariables = isTrue(e.setting("inheritVariables"))
	e.setting("inheritBusinessKey") // A child always does.
	for mapping := range e.extensions("in", "out") {
		if err := b.mapVariable(s, mapping); err != nil {
			return err
		}
	}
	return nil
}

func (b *body) mapVariable(s *step, mapping *element) (err error) {
	into, target := &s.Inputs, mapping.attr("target")
	if mapping.name == "out" {
		into = &s.Outputs
	}
	switch all := mapping.attr("variables") == "all"; {
	case all && mapping.name == "out":
		s.ReturnVariables = true
	case all:
		s.InheritVariables = true
	case mapping.attr("businessKey") != "":
		if key, _ := juel.Translate(mapping.attr("businessKey")); key.Expression() != "businessKey" {
			b.Warn(foreign.Dropped, s.ID, mapping.line, "the businessKey is dropped; a child has that of its caller")
		}
	case target == "" || mapping.attr("source")+mapping.attr("sourceExpression") == "":
		return fmt.Errorf("the <%s> on line %d needs a source or sourceExpression, and a target", mapping.name, mapping.line)
	default:
		value := juel.Variable(mapping.attr("source"))
		if source := cmp.Or(mapping.attr("sourceExpression"),
			mapping.attr("source")); source != mapping.attr("source") ||
			juel.IsDynamic(source) {
			if mapping.name == "out" {
				value, err = translateNow("the sourceExpression", source)
			} else {
				value, err = b.translate("the sourceExpression", source)
			}
		}
		foreign.Assign(into, target, value)
	}
	return err
}
