package readable

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/translate"
)

// RoleNames are those of the roles that not everyone has.
var RoleNames = map[api.Role]translate.Phrase{
	api.RoleAdmin:    translate.Phrase("Admin"),
	api.RoleAuditor:  translate.Phrase("Auditor"),
	api.RoleDesigner: translate.Phrase("Designer"),
	api.RoleWorker:   translate.Phrase("Worker"),
	api.RoleApp:      translate.Phrase("Application"),
}
