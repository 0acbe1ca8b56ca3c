package httpapi

import (
	"github.com/flowledger/flowledger/api"
)

func parkedRoutes() []*route {
	return tagged("Parked work",
		list("GET /v1/parked", "listParked", "List the work that kept failing or was refused", api.Service.Parked),
		withID("POST /v1/parked/{id}/retry", "retryParked", "Try parked work again now", api.Service.RetryParked),
		plain("POST /v1/bulk/parked/retry", "retryAllParked", "Try all parked work again now", api.Service.RetryAllParked),
		removal("DELETE /v1/parked/{id}", "dismissParked", "Give parked work up for good", api.Service.DismissParked),
	)
}
