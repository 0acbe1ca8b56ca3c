package flowledger_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
)

func ExampleOpen() {
	leave := flow.Define("leave", flow.Task("manager", flow.Users("mia")))
	engine, err := flowledger.Open(
		flowledger.Config{Log: "memory:", Views: "memory:", Definitions: []flow.Definition{leave}},
	)
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	ctx := context.Background()
	request, _ := engine.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "leave"})
	item := request.WorkItems[0].ID

	_, err = engine.As("", "lin").Finish(ctx, item, api.Finish{})
	fmt.Println(errors.Is(err, api.Forbidden), err)

	request, _ = engine.As("", "mia").Finish(ctx, item, api.Finish{Comment: "enjoy"})
	fmt.Println(request.Status)
	// Output:
	// true cannot finish the work item: lin is not one of its candidates
	// completed
}
