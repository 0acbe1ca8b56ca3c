package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

const etagPattern = `name="etag" value="([^"]*)"`

func renamed(name string) string { return strings.Replace(trip, "Business trip", name, 1) }

func TestADraftThatSomeoneElseChangedIsNotOverwrittenUnasked(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	const editor = "/definitions/trip/edit"
	omar := o.as("omar")
	etag := omar.get(editor).find(etagPattern)
	o.as("ada").post(editor, form{"etag": etag, "source": renamed("Ada's trip")}).leadsTo(editor)
	refused := omar.post(editor, form{"etag": etag, "source": renamed("Omar's trip")}).
		is(http.StatusPreconditionFailed, "Someone else has changed this", renamed("Omar's trip"))
	equal(t, "the name", o.definition("trip", api.Latest).Name, "Ada's trip")

	withCRLF := strings.ReplaceAll(renamed("Omar's trip"), "\n", "\r\n")
	omar.post(editor, form{"etag": refused.find(etagPattern), "source": withCRLF}).leadsTo(editor)
	equal(t, "the source", omar.get("/definitions/trip/source").html, renamed("Omar's trip"))
	omar.get("/definitions").is(http.StatusOK, "Draft of version 2", "Version 1 is published")
}

func TestAnEditThatChangesNoModelIsNotCalledSaved(t *testing.T) {
	t.Parallel()
	const editor = "/definitions/trip/edit"
	omar := newOffice(t).as("omar")
	omar.post(editor, form{"etag": omar.get(editor).find(etagPattern), "source": trip + "# A remark"}).
		is(http.StatusOK, "nothing was saved", "# A remark</textarea>")
}

func TestOnlyTheDraftThatWasReviewedIsPublished(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar")
	review := omar.post("/definitions/trip/edit", form{"source": renamed("Reviewed"), "action": "publish"}).
		leadsTo("/definitions/trip/publish")
	etag := omar.get(review).find(etagPattern)
	o.as("ada").post("/definitions/trip/edit", form{"source": renamed("Unseen")}).leadsTo("/")
	omar.post(review, form{"etag": etag}).is(http.StatusPreconditionFailed, "Nothing was published.", "Unseen")
	equal(t, "the published version", o.definition("trip", api.Published).Version, 1)
}

func TestASourceThatIsRefusedComesBack(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar")
	omar.post("/new-definition", form{"source": "{\n\"nodes\": [,]}"}).
		is(http.StatusBadRequest, "{\n\"nodes\": [,]}</textarea>", "Line 2").blames("source", "line 2")
	omar.post("/new-definition", form{"source": renamed("A second trip")}).is(http.StatusConflict, "A second trip").
		blames("source", "has this id already")
	equal(t, "the latest version", o.definition("trip", api.Latest).Version, 1)

	omar.post("/definitions/trip/edit", form{"source": strings.Replace(trip, "to: end", "to: nowhere", 1)}).leadsTo("/")
	etag := omar.get("/definitions/trip/publish").is(http.StatusOK, "until its errors are mended", "nowhere").
		lacks(`value="publish"`).find(etagPattern)
	omar.post("/definitions/trip/publish", form{"etag": etag}).
		is(http.StatusUnprocessableEntity, "The workflow has errors.")
}

func TestPublishingShowsTheConsumersAndDeletingMindsThem(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	const activity = `--- {id: check, options: {usableAsActivity: true, autoUpdateConsumingWorkflows: true}, ` +
		`nodes: [{id: start, type: start}], name: `
	o.deploy(activity + "First}")
	o.deploy(`--- {id: caller, nodes: [{id: start, type: start}, {id: call, type: call, definitionId: check}], ` +
		`lines: [{from: start, to: call}]}`)
	omar := o.as("omar")
	omar.get("/registry").is(http.StatusOK, "First")
	review := omar.post("/definitions/check/edit", form{"source": activity + "Second}", "action": "publish"}).leadsTo("/")
	etag := omar.get(review).is(http.StatusOK, "It is published again", `href="/definitions/caller"`).
		find(etagPattern)
	omar.post(review, form{"etag": etag}).is(http.StatusOK, "Version 2 is published", "<strong>caller")
	equal(t, "the caller's version", o.definition("caller", api.Published).Version, 2)

	omar.post("/definitions/check/delete", form{"version": "1"}).leadsTo("/definitions/check")
	omar.post("/definitions/check/delete", nil).is(http.StatusConflict, "still calls this", `name="force"`)
	equal(t, "where a delete leads", omar.post("/definitions/check/delete", form{"force": "yes"}).leadsTo("/"),
		"/definitions")
	omar.get("/definitions/check").is(http.StatusNotFound)
}

func TestADefinitionIsSuspendedAndRetracted(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar, lin := o.as("omar"), o.as("lin")
	omar.post("/definitions/trip", form{"action": "suspend"}).leadsTo("/definitions/trip")
	lin.post("/start/trip", form{"var.city": "Oslo", "var.budget": "1"}).
		is(http.StatusConflict, "That is suspended.", "Oslo")
	omar.post("/definitions/trip", form{"action": "activate"}).leadsTo("/definitions/trip")
	lin.get("/start").is(http.StatusOK, "Business trip")
	omar.post("/definitions/trip", form{"action": "retract"}).leadsTo("/definitions/trip")
	lin.post("/start/trip", form{"var.city": "Oslo", "var.budget": "1"}).is(http.StatusNotFound, "Oslo")
	omar.post("/definitions/trip", form{"action": "retract"}).is(http.StatusConflict, "That is not published.")
}

func TestAPackageIsMadeChangedAndDeleted(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar")
	fields := form{"id": "travel", "start": "trip", "data": `{"limit": 9007199254740993}`, "participants": `{"desk": 1}`}
	omar.post("/new-package", fields).is(http.StatusUnprocessableEntity, fields["data"]).
		blames("participants", "JSON object")
	fields["participants"] = `{"desk": {"groupIds": ["it"]}}`
	omar.post("/new-package", fields).leadsTo("/packages")
	omar.post("/new-package", fields).blames("id", "exists already")
	omar.get("/packages/travel").is(http.StatusOK, "9007199254740993", `"it"`)
	etag := omar.get("/packages/travel").find(`name="etag" value="([^"]+)"`)
	omar.post("/packages/travel", form{"name": "Travel desk", "start": "trip", "etag": etag}).leadsTo("/packages")
	omar.get("/packages").is(http.StatusOK, "Travel desk")
	omar.post("/packages/travel/delete", nil).leadsTo("/packages")
	omar.get("/packages").is(http.StatusOK, "No packages yet")
}
