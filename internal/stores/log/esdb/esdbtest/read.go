package esdbtest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func (s streamsService) Read(request *streams.ReadReq, call streams.Streams_ReadServer) error {
	options := request.GetOptions()
	if options.GetSubscription() != nil {
		return s.subscribe(options, call)
	}
	backwards := options.GetReadDirection() == streams.ReadReq_Options_Backwards
	// A read begins at list[start], or backwards just before it.
	var list []*recorded
	var start int
	if stream := options.GetStream(); stream != nil {
		list = s.store.readStream(string(stream.GetStreamIdentifier().GetStreamName()))
		if len(list) == 0 {
			return call.Send(&streams.ReadResp{Content: &streams.ReadResp_StreamNotFound_{
				StreamNotFound: &streams.ReadResp_StreamNotFound{StreamIdentifier: stream.GetStreamIdentifier()},
			}})
		}
		start = int(min(stream.GetRevision(), uint64(len(list))))
		if stream.GetEnd() != nil {
			start = len(list)
		} else if backwards {
			start = min(start+1, len(list))
		}
	} else {
		list, _ = s.store.snapshot()
		var err error
		start, err = locate(list, options.GetAll())
		if err != nil {
			return err
		}
	}

	step := 1
	if backwards {
		start, step = start-1, -1
	}
	for i, left := start, options.GetCount(); i >= 0 && i < len(list) && left > 0; i, left = i+step, left-1 {
		if err := call.Send(frame(list[i])); err != nil {
			return err
		}
		if due(&s.cutReads) {
			return status.Error(codes.Unavailable, "the connection was reset")
		}
	}
	return nil
}

// locate finds a start in $all. A position between two events is an error; one past the end is not.
func locate(all []*recorded, from *streams.ReadReq_Options_AllOptions) (int, error) {
	switch {
	case from.GetEnd() != nil:
		return len(all), nil
	case from.GetPosition() == nil:
		return 0, nil
	}
	i, found := slices.BinarySearchFunc(all, from.GetPosition().GetCommitPosition(),
		func(e *recorded, position uint64) int {
			return cmp.Compare(e.CommitPosition, position)
		})
	if !found && i < len(all) {
		return 0, status.Error(codes.Unknown, "Unexpected ReadAllResult: Error")
	}
	return i, nil
}

func frame(e *recorded) *streams.ReadResp {
	return &streams.ReadResp{Content: &streams.ReadResp_Event{Event: &streams.ReadResp_ReadEvent{
		Event: e, Position: &streams.ReadResp_ReadEvent_CommitPosition{CommitPosition: e.CommitPosition},
	}}}
}

// subscribe follows $all through a filter of stream prefixes, and leaves out its start.
func (s streamsService) subscribe(options *streams.ReadReq_Options, call streams.Streams_ReadServer) error {
	prefixes := options.GetFilter().GetStreamIdentifier().GetPrefix()
	if options.GetAll() == nil || len(prefixes) == 0 {
		return status.Error(codes.Unimplemented, "the stand-in only follows $all by stream prefix")
	}
	all, changed := s.store.snapshot()
	next, err := locate(all, options.GetAll())
	if err != nil {
		return err
	}
	// A failed Send ends the call's context, and so the loop.
	send := func(frame *streams.ReadResp) { _ = call.Send(frame) }
	send(&streams.ReadResp{
		Content: &streams.ReadResp_Confirmation{
			Confirmation: &streams.ReadResp_SubscriptionConfirmation{SubscriptionId: "stand-in"},
		},
	})
	for live := false; ; live = true {
		for ; next < len(all) && call.Context().Err() == nil; next++ {
			e := all[next]
			if e.CommitPosition > options.GetAll().GetPosition().GetCommitPosition() &&
				slices.ContainsFunc(prefixes,
					func(p string) bool { return strings.HasPrefix(string(e.StreamIdentifier.StreamName), p) }) {
				send(frame(e))
			}
			if next%7 == 0 { // also inside an append
				send(&streams.ReadResp{Content: &streams.ReadResp_Checkpoint_{
					Checkpoint: &streams.ReadResp_Checkpoint{CommitPosition: e.CommitPosition, PreparePosition: e.PreparePosition},
				}})
			}
		}
		if !live {
			send(&streams.ReadResp{Content: &streams.ReadResp_CaughtUp_{CaughtUp: &streams.ReadResp_CaughtUp{}}})
		}
		select {
		case <-changed:
			all, changed = s.store.snapshot()
		case <-call.Context().Done():
			return call.Context().Err()
		}
	}
}
