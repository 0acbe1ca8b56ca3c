package console_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

const importedLeave = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
xmlns:a="http://activiti.org/bpmn"><process id="drawn" name="Drawn leave"><startEvent id="s"/>
<userTask id="lead" name="Lead's view" a:assignee="mia"/><exclusiveGateway id="g" name="Passed?"/>
<userTask id="file" name="File it" a:assignee="ada"/><userTask id="redo" name="Do it again" a:assignee="lin"/>
<sequenceFlow sourceRef="s" targetRef="lead"/><sequenceFlow sourceRef="lead" targetRef="g"/>
<sequenceFlow sourceRef="g" targetRef="file"><conditionExpression>${passed}</conditionExpression></sequenceFlow>
<sequenceFlow sourceRef="g" targetRef="redo"><conditionExpression>${!passed}</conditionExpression></sequenceFlow>
</process></definitions>`

func (o *office) requestImported() api.Instance {
	o.deploy(importedLeave)
	return must(o.engine.As("", "lin").StartInstance(o.t.Context(), api.StartInstance{DefinitionID: "drawn"}))
}

func TestAnImportedTaskIsCompletedWithOneOfItsChoices(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	request := o.requestImported()
	mia := o.newTab(testservers.Chromium(t))
	o.givePassword("mia")
	mia.signIn("mia", password)
	mia.visit("/items/" + request.WorkItems[0].ID + "?act=approve")
	mia.reload()
	mia.sees("#approve-form", "Complete")
	mia.click("#approve-form input[type=radio][value=false]")
	mia.follow("#approve-form button.primary")
	equal(t, "the next step", must(o.admin.Instance(t.Context(), request.ID)).Active[0], "redo")
	mia.back()
	mia.sees("main", "Completed")
}
