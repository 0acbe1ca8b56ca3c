package console_test

import (
	"net/http"
	"testing"
)

func TestTheStarterRemindsOnceAnHour(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	page, lin := "/requests/"+o.requestTrip("Oslo in May").InstanceID, o.as("lin")
	o.as("ada").get(page).is(http.StatusOK).lacks(page + "/remind")
	lin.get(page).is(http.StatusOK, page+"/remind")
	lin.post(page+"/remind", form{}).leadsTo(page)
	lin.get(page).is(http.StatusOK, "Last reminder").lacks(page + "/remind")
	lin.post(page+"/remind", form{}).is(http.StatusTooManyRequests, "once an hour")
}
