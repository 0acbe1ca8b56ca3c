// Package messages holds the use cases that deliver messages: those of callers, and those of send nodes.
package messages

import (
	"context"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/commands/spawn"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler acts as one caller.
type Handler struct {
	Caller   *access.Caller
	Store    *repository.Store
	Views    *readmodels.ReadModels
	Executor executor.Executor
	Locks    *locks.Table
	Budget   *spawn.Budget
}

// SendMessage delivers a message, or starts instances by their triggers.
func (h Handler) SendMessage(ctx context.Context, msg api.Message) (api.Delivery, error) {
	if err := h.Caller.Require(api.RoleWorker, "send messages"); err != nil {
		return api.Delivery{}, err
	}
	if err := check(msg); err != nil {
		return api.Delivery{}, err
	}
	variables, err := values.Normalize(msg.Variables)
	if err != nil {
		return api.Delivery{}, err
	}
	msg.Variables = variables
	idempotency, err := repository.IdempotencyOf(ctx, request.Message{
		Name: msg.Name, Variables: variables, InstanceID: msg.InstanceID, BusinessKey: msg.BusinessKey,
	})
	if err != nil {
		return api.Delivery{}, err
	}
	s := &sending{Handler: h, Message: msg, idempotency: idempotency, starter: h.Caller.ID}
	s.remembered = idempotency.Key != ""
	return s.sendAndAnswer(ctx)
}

func check(msg api.Message) error {
	switch {
	case msg.Name == "":
		return api.InvalidRequest.Errorf("give the message a name")
	case msg.InstanceID != "" && msg.BusinessKey != "":
		return api.InvalidRequest.Errorf("give an instanceId or a businessKey, not both")
	}
	if err := input.CheckName("the name", msg.Name); err != nil {
		return err
	}
	return input.CheckName("the business key", msg.BusinessKey)
}

// sendAndAnswer gives a receiver's refusal only if the message has reached nobody.
func (s *sending) sendAndAnswer(ctx context.Context) (api.Delivery, error) {
	if err := s.send(ctx); err != nil {
		return api.Delivery{}, err
	}
	if len(s.delivered)+len(s.started) == 0 && s.refusal != nil {
		return api.Delivery{}, s.refusal
	}
	answer := api.Delivery{Delivered: append([]string{}, s.delivered...), Started: []string{}}
	slices.Sort(answer.Delivered)
	for _, definitionID := range slices.Sorted(maps.Keys(s.started)) {
		answer.Started = append(answer.Started, s.started[definitionID])
	}
	return answer, nil
}
