package httpapi

import (
	"github.com/flowledger/flowledger/api"
)

func formRoutes() []*route {
	return tagged("Forms",
		withBody("POST /v1/preview", "previewStart", "Ask what a start would lead to, and who would be asked",
			api.Service.PreviewStart),
		withIDAndBody("POST /v1/work-items/{id}/preview", "previewFinish", "Ask what a finish would lead to",
			api.Service.PreviewFinish),
		withID("GET /v1/instances/{id}/preview", "previewInstance", "List the tasks that have not opened yet",
			api.Service.PreviewInstance),
		withIDAndBody("POST /v1/instances/{id}/comments", "addComment", "Comment on an instance",
			api.Service.AddComment).creates().repeatable(),
		listWithID("GET /v1/instances/{id}/comments", "listComments", "List an instance's comments, oldest first",
			api.Service.Comments),
	)
}
