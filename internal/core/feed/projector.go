package feed

import (
	"context"
	"encoding/json"
	"math"
	"strconv"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
)

// advance is the payload of a projector's message: how far the log now reaches. The events themselves come from the
// feed's memory, since encoding them again for each projector would cost more than projecting them.
type advance struct {
	Through events.Position `json:"through"`
}

// AddProjector makes a follower a handler of a router. It is retried for as long as it fails, and nothing is ever
// set aside: a read model with a gap would give wrong answers.
func (f *Feed) AddProjector(router *message.Router, projector Follower) {
	r := f.newReader(projector)
	source := NewSource(func(ctx context.Context, out chan<- *message.Message) {
		for ctx.Err() == nil {
			head := f.Head()
			payload, _ := json.Marshal(advance{Through: head}) // A number always encodes.
			Deliver(ctx, out, message.NewMessage(strconv.FormatUint(uint64(head), 10), payload), Grace)
			r.rest(ctx)
		}
	})
	handler := router.AddConsumerHandler(r.progress.Name, "log", source, func(msg *message.Message) error {
		var log advance
		if err := json.Unmarshal(msg.Payload, &log); err != nil {
			return err
		}
		return r.catchUp(msg.Context(), log.Through)
	})
	pauses := retry.Pauses(maxPause)
	forEver := middleware.Retry{
		MaxRetries: math.MaxInt - 1, InitialInterval: pauses.InitialInterval, MaxInterval: pauses.MaxInterval,
		Multiplier: pauses.Multiplier,
	}
	handler.AddMiddleware(forEver.Middleware, r.reportPanics, middleware.Recoverer)
}

// reportPanics treats what the Recoverer caught like any other failure: the projector starts again from its checkpoint.
func (r *reader) reportPanics(next message.HandlerFunc) message.HandlerFunc {
	return func(msg *message.Message) ([]*message.Message, error) {
		produced, err := next(msg)
		if err != nil {
			r.closeCursor()
			r.fail(msg.Context(), err)
		}
		return produced, err
	}
}
