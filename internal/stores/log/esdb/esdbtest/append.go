package esdbtest

import (
	"errors"
	"io"
	"slices"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

const maxAppendBytes = 1 << 20

type streamsService struct {
	streams.UnimplementedStreamsServer
	*Server
}

func (s streamsService) Append(call streams.Streams_AppendServer) error {
	header, err := call.Recv()
	if err != nil {
		return err
	}
	var proposed []*streams.AppendReq_ProposedMessage
	size := 0
	for {
		request, err := call.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		proposed, size = append(proposed, request.GetProposedMessage()), size+sizeOf(request.GetProposedMessage())
	}
	if size > maxAppendBytes {
		return status.Errorf(codes.InvalidArgument, "Maximum Append Size of %d Exceeded.", maxAppendBytes)
	}
	reply := s.store.append(header.GetOptions(), proposed)
	if due(&s.lostReplies) {
		return status.Error(codes.Unavailable, "the connection was reset")
	}
	return call.SendAndClose(reply)
}

func (s *store) append(
	options *streams.AppendReq_Options, proposed []*streams.AppendReq_ProposedMessage,
) *streams.AppendResp {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := string(options.GetStreamIdentifier().GetStreamName())
	stored := s.streams[name]
	length := len(stored) // that the caller expects
	switch expected := options.GetExpectedStreamRevision().(type) {
	case *streams.AppendReq_Options_NoStream:
		length = 0
	case *streams.AppendReq_Options_Revision:
		length = int(expected.Revision) + 1
	}
	end := length + len(proposed)
	success := &streams.AppendResp_Success{
		CurrentRevisionOption: &streams.AppendResp_Success_CurrentRevision{CurrentRevision: uint64(end - 1)},
	}

	switch {
	case length == len(stored):
		for _, e := range proposed {
			s.add(name, e)
		}
		last := s.all[len(s.all)-1].CommitPosition
		success.PositionOption = &streams.AppendResp_Success_Position{
			Position: &streams.AppendResp_Position{CommitPosition: last, PreparePosition: last},
		}
		s.appended(name)
	case end <= len(stored) && slices.EqualFunc(stored[length:end], proposed, sameID):
		success.PositionOption = &streams.AppendResp_Success_NoPosition{NoPosition: &shared.Empty{}}
	default:
		return &streams.AppendResp{
			Result: &streams.AppendResp_WrongExpectedVersion_{WrongExpectedVersion: &streams.AppendResp_WrongExpectedVersion{}},
		}
	}
	return &streams.AppendResp{Result: &streams.AppendResp_Success_{Success: success}}
}

func sameID(a *recorded, b *streams.AppendReq_ProposedMessage) bool { return proto.Equal(a.Id, b.Id) }
