package console

import "github.com/flowledger/flowledger/api"

// adminRoutes are for people, other systems, and running the engine.
var adminRoutes = routes{
	"POST /sign-out": (*visit).signOut,

	"GET /me":           (*visit).showMe,
	"POST /me/language": (*visit).saveLanguage,
	"POST /me/mail":     (*visit).saveMailChoice,
	"POST /me/password": (*visit).changePassword,

	"POST /me/away":             (*visit).changeOwnAway,
	"GET /users/{id}/away":      only(api.RoleAuditor, (*visit).showAway),
	"POST /users/{id}/away":     (*visit).changeOthersAway,
	"GET /users/{id}/handover":  only(api.RoleAuditor, (*visit).showHandover),
	"POST /users/{id}/handover": (*visit).handOver,
	"GET /stranded":             only(api.RoleAuditor, (*visit).showStranded),

	"GET /connections":              (*visit).showConnections,
	"GET /new-connection":           only(api.RoleAdmin, (*visit).showConnection),
	"POST /new-connection":          (*visit).saveConnection,
	"GET /connections/{id}":         (*visit).showConnection,
	"POST /connections/{id}":        (*visit).saveConnection,
	"POST /connections/{id}/test":   (*visit).testConnection,
	"POST /connections/{id}/delete": (*visit).deleteConnection,

	"GET /mail":  (*visit).showMail,
	"POST /mail": (*visit).actOnMail,

	"GET /webhooks":              (*visit).showWebhooks,
	"GET /new-webhook":           only(api.RoleAdmin, (*visit).showWebhookForm),
	"POST /new-webhook":          (*visit).saveWebhook,
	"GET /webhooks/{id}":         (*visit).showWebhook,
	"POST /webhooks/{id}":        (*visit).actOnWebhook,
	"GET /webhooks/{id}/edit":    (*visit).showWebhookForm,
	"POST /webhooks/{id}/edit":   (*visit).saveWebhook,
	"POST /webhooks/{id}/delete": (*visit).deleteWebhook,

	"GET /instances":                (*visit).showInstances,
	"GET /instances/{id}":           (*visit).showInstance,
	"POST /instances/{id}":          (*visit).actOnInstance,
	"GET /instances/{id}/migrate":   only(api.RoleAdmin, (*visit).showMigration),
	"POST /instances/{id}/migrate":  only(api.RoleAdmin, (*visit).migrate),
	"GET /audit":                    (*visit).showAudit,
	"GET /users":                    (*visit).showUsers,
	"GET /new-user":                 only(api.RoleAdmin, (*visit).showUser),
	"POST /new-user":                (*visit).saveUser,
	"GET /users/{id}":               only(api.RoleAuditor, (*visit).showUser),
	"POST /users/{id}":              (*visit).saveUser,
	"GET /staff-list":               only(api.RoleAdmin, (*visit).showStaffList),
	"POST /staff-list":              (*visit).previewStaffList,
	"POST /staff-list/import":       only(api.RoleAdmin, (*visit).importStaffList),
	"GET /departments":              only(api.RoleAuditor, (*visit).showDepartments),
	"GET /new-department":           only(api.RoleAdmin, (*visit).showDepartment),
	"POST /new-department":          (*visit).saveDepartment,
	"GET /departments/{id}":         only(api.RoleAuditor, (*visit).showDepartment),
	"POST /departments/{id}":        (*visit).saveDepartment,
	"POST /departments/{id}/delete": (*visit).deleteDepartment,
	"GET /tokens":                   (*visit).showTokens,
	"POST /tokens":                  (*visit).createToken,
	"POST /tokens/{id}/revoke":      (*visit).revokeToken,
	"GET /health":                   (*visit).showHealth,
	"POST /health":                  (*visit).retryParked,
	"GET /parked/{id}/dismiss":      only(api.RoleAdmin, (*visit).showDismiss),
	"POST /parked/{id}/dismiss":     (*visit).dismissParked,
}
