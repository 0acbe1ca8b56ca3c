package console_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

const tripEditor = "/definitions/trip/edit"

// bpmn is a file of some processes.
func bpmn(encoding string, processes ...string) string {
	return `<?xml version="1.0" encoding="` + encoding + `"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">` + strings.Join(processes, "\n") + `</definitions>`
}

// process has one element between its start and its end, with the id "#".
func process(id, name, element string) string {
	return strings.ReplaceAll(`<process id="`+id+`" name="`+name+`"><startEvent id="#s"/>`+element+`<endEvent id="#e"/>
		<sequenceFlow id="#1" sourceRef="#s" targetRef="#"/><sequenceFlow id="#2" sourceRef="#" targetRef="#e"/></process>`,
		"#", id+"-step")
}

func (v visitor) postFile(path string, fields form, file []byte) answer {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name, value := range fields {
		must(0, parts.WriteField(name, value))
	}
	must(must(parts.CreateFormFile("file", "chosen")).Write(file))
	must(0, parts.Close())
	return v.with("Content-Type", parts.FormDataContentType()).send(http.MethodPost, path, body.String())
}

func TestAChosenFileIsShownAndNotSaved(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar, inUTF16 := o.as("omar"), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	omar.postFile(tripEditor, form{"source": trip, "action": "publish"}, must(inUTF16.Bytes([]byte(renamed("出差"))))).
		is(http.StatusOK, "Check it, then save it.", renamed("出差")+"</textarea>").lacks(`name="replaced"`)
	omar.postFile(tripEditor, form{"source": "typed"}, []byte("PK\x03\x04\x00")).
		is(http.StatusUnprocessableEntity, "typed</textarea>").blames("source", "not text")
	equal(t, "the latest version", o.definition("trip", api.Latest).Version, 1)
}

func TestPastedXMLIsReadAsItWasTyped(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	source := bpmn("ISO-8859-1", process("leave", "Congé", `<task id="#"/>`))
	o.as("omar").post("/new-definition", form{"source": source}).leadsTo("/definitions/leave/edit")
	equal(t, "the name", o.definition("leave", api.Latest).Name, "Congé")
}

func TestAnotherIDMakesACopyAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	o := newClaimsOffice(t)
	omar := o.as("omar")
	etag := omar.get(tripEditor).find(etagPattern)
	as := func(id string) form {
		return form{"etag": etag, "source": strings.Replace(renamed("A copy"), "id: trip", "id: "+id, 1)}
	}
	omar.post(tripEditor, as("claim")).is(http.StatusConflict).blames("source", "“Expense claim” has this id")
	omar.post(tripEditor, as("copy")).leadsTo("/definitions/copy/edit")
	must(o.admin.SetDefinitionAccess(t.Context(), "trip", api.Access{Editors: api.People{UserIDs: []string{"lin"}}}))
	o.as("lin").post(tripEditor, as("lins")).is(http.StatusForbidden, "A copy").blames("source", "only a designer")
	for id, name := range map[string]string{"trip": "Business trip", "claim": "Expense claim", "copy": "A copy"} {
		equal(t, "the name of "+id, o.definition(id, api.Latest).Name, name)
	}

	// A file that was saved under another id than its own is not copied by every edit.
	must(o.admin.SaveDraft(t.Context(), api.SaveDraft{DefinitionID: "alias", File: api.File{Source: []byte(trip)}}))
	omar.post("/definitions/alias/edit", form{"source": renamed("An alias")}).leadsTo("/definitions/alias/edit")
	equal(t, "the name of the alias", o.definition("alias", api.Latest).Name, "An alias")
	equal(t, "the original's name", o.definition("trip", api.Latest).Name, "Business trip")
}

func TestADeletedDraftIsMadeAnewOnlyWhenAskedTwice(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar")
	fields := form{"etag": omar.get(tripEditor).find(etagPattern), "source": renamed("Mine")}
	must(0, o.admin.DeleteDefinition(t.Context(), api.DeleteDefinition{DefinitionID: "trip"}))
	fields["etag"] = omar.post(tripEditor, fields).is(http.StatusPreconditionFailed,
		"It has been deleted.").find(etagPattern)
	omar.post(tripEditor, fields).leadsTo(tripEditor)
	equal(t, "the name", o.definition("trip", api.Latest).Name, "Mine")
}

func TestTheEditorDoesWhatItShows(t *testing.T) {
	t.Parallel()
	chromium, desk := testservers.Chromium(t), look{1280, "en", "light"}
	begin := func(t *testing.T, page string) (journey, tab) {
		omar := newJourney(t, func(o *office) browser { return o.newTab(chromium) })
		desk.apply(omar.browser.(tab))
		omar.become("omar")
		omar.visit(page + "?tab=source")
		return omar, omar.browser.(tab)
	}
	choose := func(t *testing.T, page tab, content []byte) {
		file := filepath.Join(t.TempDir(), "chosen.bpmn")
		must(0, os.WriteFile(file, content, 0o600))
		page.chooseFile("[name=file]", file)
	}

	t.Run("a file in Latin-1 is shown, beside what was typed", func(t *testing.T) {
		omar, page := begin(t, "/new-definition")
		omar.fill("source", "id: typed")
		source := bpmn("ISO-8859-1", process("leave", "Congé", `<task id="#" name="Vérifier"/>`))
		choose(t, page, must(charmap.ISO8859_1.NewEncoder().Bytes([]byte(source))))
		omar.sees("#preview", "Vérifier")
		omar.reload()
		omar.holds("source", "Congé")
		omar.holds("replaced", "id: typed")
		page.review(desk, "editor-file")
		page.press("save")
		equal(t, "the name", omar.definition("leave", api.Latest).Name, "Congé")
	})

	t.Run("a file of several processes is published, as far as it can be", func(t *testing.T) {
		omar, page := begin(t, "/new-definition")
		choose(t, page, []byte(bpmn("UTF-8", process("order", "Order", `<callActivity id="#" calledElement="pack"/>`),
			process("pack", "Packing", `<task id="#"/>`), process("broken", "Broken", `<task id="elsewhere"/>`))))
		omar.sees("#preview", "holds 3 workflows")
		page.press("publish")
		omar.sees("[href='/definitions/order']", "Published")
		omar.sees("[href='/definitions/broken']", "Saved, not published")
		page.review(desk, "editor-several")
		for id, published := range map[string]bool{"order": true, "pack": true, "broken": false} {
			equal(t, "whether "+id+" is published", omar.definition(id, api.Latest).IsPublished, published)
		}
		omar.visit("/definitions/pack/edit?tab=source")
		omar.sees("#preview", "Only “Packing” is saved here")
	})

	t.Run("a copy is announced, a comment is not dropped in silence, and a conflict is compared", func(t *testing.T) {
		omar, page := begin(t, tripEditor)
		replace := func(old, text string) {
			omar.until(`(s => (s.value = s.value.replace("` + old + `", "` + text + `"),
				s.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector("[name=source]"))`)
		}
		replace("# Asks", "# It asks")
		page.press("publish")
		omar.sees(".alert", "Only comments or spacing")
		replace("id: trip", "id: copy")
		omar.sees("#preview", "“Business trip” stays as it is")
		replace("id: copy", "id: trip")
		replace("label: City", "label: Town")
		omar.deploy(renamed("Ada's trip"))
		page.press("save")
		omar.sees("del", "name: Ada's trip")
		omar.sees("ins", "label: Town")
		page.review(desk, "editor-conflict")
	})
}
