package audit

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"
)

func TestALineMeansTheSameToEveryReader(t *testing.T) {
	h := sample(1)
	h[0][0].Via = "\ufffd"
	log := h.rehashed().log(t)
	file, seal := string(backupOf(t, log)), sealOf(t, log)
	id, hash, data := h[0][0].ID.String(), h[0][0].Hash.String(), string(h[0][0].Data)
	encoded := `"dataBase64":"` + base64.StdEncoding.EncodeToString(h[0][0].Data) + `"`
	// Go reads each of these as it reads the original.
	for _, c := range []struct{ old, new, want string }{
		{`"data":`, `"data":{"comment":"forged"},"Data":`, `the key "Data" does not belong there`},
		{`"data":`, `"data":{"comment":"forged"},"data":`, `the key "data" is repeated`},
		{`"data":`, `"d\u0061ta":{},"data":`, `the key "data" is repeated`},
		{`"data":`, `"approvedBy":"eve","data":`, `the key "approvedBy" does not belong there`},
		{`"data":`, `"dataBase64":"e30=","data":`, `the key "dataBase64" does not belong there`},
		{`"data":` + data, encoded, `the key "dataBase64" does not belong there`},
		{`"stream":`, `"ſtream":`, `the key "ſtream" does not belong there`},
		{`"actor":"ana"`, `"actor":{"base64":"YW5h","name":"eve"}`, `"actor" is not in the form`},
		{`"actor":"ana"`, `"actor":"ana","key":null`, `the key "key" does not belong there`},
		{`"revision":0,`, ``, `the key "revision" is missing`},
		{`"revision":0`, `"revision":null`, `"revision" is not in the form`},
		{`:40Z"`, `:40.000000999Z"`, `"at" is not in the form`},
		{id, "urn:uuid:" + id, `"id" is not in the form`},
		{hash, strings.ToUpper(hash), `"hash" is not in the form`},
		{"\ufffd", "\xff", "invalid UTF-8"},
		{"\ufffd", `\ud800`, "surrogate"},
	} {
		verdict, err := VerifyBackup(strings.NewReader(strings.Replace(file, c.old, c.new, 1)), seal)
		expectFault(t, verdict, err, "line 1", id, c.want)
	}
	for old, harmless := range map[string]string{
		`"actor":"ana"`: ` "actor" : "\u0061na" `, `"format":1,"id":"` + id + `"`: `"id":"` + id + `","format":1`,
	} {
		verdict, err := VerifyBackup(strings.NewReader(strings.Replace(file, old, harmless, 1)), seal)
		if !verdict.OK || !strings.Contains(file, old) {
			t.Errorf("%s: %+v, %v", harmless, verdict, err)
		}
	}
}

func TestAmbiguousDataNeverStandsInALineThoughItsHashFits(t *testing.T) {
	for _, c := range []struct{ eventType, data, want string }{
		{"WorkItemFinished", `{"comment":"yes","comment":"no"}`, `the key "comment" is repeated`},
		{"WorkItemFinished", `{"comment":"yes","Comment":""}`, `take the key "Comment" for "comment"`},
		{"WorkItemFinished", `{"variables":{"list":[{"n":1,"n":2}]}}`, `the key "n" is repeated`},
		{"WorkItemFinished", `{"comment":"\udc00"}`, "surrogate"},
		{"WorkItemFinished", "{\"comment\":\"\xff\"}", "invalid UTF-8"},
		{"PackageSaved", `{"participants":{"clerk":[{"UserIDs":["eve"]}]}}`, `take the key "UserIDs" for "userIds"`},
	} {
		h := sample(1)
		h[0][0].Type, h[0][0].Data = c.eventType, []byte(c.data)
		file := backupOf(t, h.rehashed().log(t))
		if verdict, err := VerifyBackup(bytes.NewReader(file), nil); !verdict.OK {
			t.Errorf("%s: %+v, %v", c.data, verdict, err)
		}
		encoded := `"dataBase64":"` + base64.StdEncoding.EncodeToString(h[0][0].Data) + `"`
		inline := strings.Replace(string(file), encoded, `"data":`+c.data, 1)
		verdict, err := VerifyBackup(strings.NewReader(inline), nil)
		expectFault(t, verdict, err, "line 1", c.want)
	}
}
