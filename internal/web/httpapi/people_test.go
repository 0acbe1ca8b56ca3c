package httpapi_test

import (
	"strings"
	"testing"
)

func TestAUserThatWasReadCanBeSentBackAndNullRemovesAKey(t *testing.T) {
	o := openOffice(t)
	read := o.send(root, "PATCH /v1/users/ana",
		`{"name":"Ana","manager":"bo","groups":["hr"],"email":"a@b","attributes":{"n":1}}`).Body.String()
	if again := o.send(root, "PUT /v1/users/ana", read).Body.String(); again != read {
		t.Errorf("%s became %s", read, again)
	}
	const want = `"groups":[],"disabled":false,"email":"a@b","attributes":{}`
	got := o.send(root, "PATCH /v1/users/ana", `{"manager":null,"groups":null,"attributes":null}`).Body.String()
	if !strings.Contains(got, want) {
		t.Errorf("%s lacks %s", got, want)
	}
}
