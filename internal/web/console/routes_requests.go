package console

// requestRoutes are for making, deciding and finding requests.
var requestRoutes = routes{
	"GET /{$}": (*visit).goHome,

	"GET /inbox":                   (*visit).showInbox,
	"POST /inbox":                  (*visit).finishMany,
	"GET /inbox/changes":           (*visit).streamInboxChanges,
	"GET /items/{id}":              (*visit).showItem,
	"POST /items/{id}":             (*visit).actOnItem,
	"GET /people":                  (*visit).suggestPeople,
	"GET /start":                   (*visit).showStartable,
	"GET /start/{id}":              (*visit).showStart,
	"POST /start/{id}":             (*visit).start,
	"GET /requests":                (*visit).showRequests,
	"GET /requests/{id}":           (*visit).showRequest,
	"GET /requests/{id}/print":     (*visit).showPrint,
	"POST /requests/{id}/withdraw": (*visit).withdraw,
	"POST /requests/{id}/remind":   (*visit).remind,

	"POST /start/{id}/preview":          (*visit).previewStart,
	"POST /items/{id}/preview":          (*visit).previewItem,
	"POST /requests/{id}/comments":      (*visit).addComment,
	"GET /requests/{id}/files/{fileId}": (*visit).downloadFile,
	"GET /files/{id}":                   (*visit).downloadOwnUpload,

	"GET /export":       (*visit).exportInstances,
	"GET /reports":      (*visit).showReports,
	"GET /reports/{id}": (*visit).showReport,
}
