package tests_test

import (
	"strings"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// recordFiles lets one upload be kept and one expire, in the day before the rest of the sample.
func recordFiles(n Node, clock stoppedClock) {
	ctx := n.T.Context()
	clock.advance(-upload.Lifetime)
	receipted := Chain()
	receipted.Inputs = []model.Field{{Name: "receipt", Type: model.TypeFile}}
	n.Deploy("receipted", receipted)
	kept := Must(n.UploadFile(ctx, api.Upload{Name: "发票.txt", Content: strings.NewReader("paid")}))
	Must(n.UploadFile(ctx, api.Upload{Name: "left.txt", Content: strings.NewReader("never attached")}))
	Must(
		n.StartInstance(ctx, api.StartInstance{DefinitionID: "receipted", Variables: model.Variables{"receipt": kept.ID}}),
	)
	clock.advance(upload.Lifetime)
	OK(n.T, n.Settle(ctx))
}
