package esdbtest

import (
	"strconv"
	"sync"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"github.com/google/uuid"
)

type recorded = streams.ReadResp_ReadEvent_RecordedEvent

// store is the server's log. Its slices are only ever appended to.
type store struct {
	mu      sync.Mutex
	all     []*recorded
	streams map[string][]*recorded
	offset  uint64
	appends int
	changed chan struct{}
	// So many more reads of a stream see nothing from the offset indexed on.
	laggingReads int
	indexed      uint64
}

func newStore() *store {
	s := &store{streams: map[string][]*recorded{}, offset: 159, changed: make(chan struct{})}
	s.noise("$$$scavenges", "$metadata")
	return s
}

// add gives an event its byte offset as its position.
func (s *store) add(stream string, proposed *streams.AppendReq_ProposedMessage) {
	e := &recorded{
		Id: proposed.Id, StreamIdentifier: &shared.StreamIdentifier{StreamName: []byte(stream)},
		StreamRevision: uint64(len(s.streams[stream])), PreparePosition: s.offset, CommitPosition: s.offset,
		Metadata: map[string]string{
			"type": proposed.Metadata["type"], "content-type": proposed.Metadata["content-type"],
			"created": strconv.FormatInt(time.Now().UnixNano()/100, 10),
		},
		CustomMetadata: proposed.CustomMetadata, Data: proposed.Data,
	}
	s.all, s.streams[stream] = append(s.all, e), append(s.streams[stream], e)
	s.offset += uint64(90 + len(stream) + sizeOf(proposed))
}

func sizeOf(proposed *streams.AppendReq_ProposedMessage) int {
	return len(proposed.Data) + len(proposed.CustomMetadata) + 2*len(proposed.Metadata["type"])
}

func (s *store) noise(stream, eventType string) {
	s.add(stream, &streams.AppendReq_ProposedMessage{
		Id:       &shared.UUID{Value: &shared.UUID_String_{String_: uuid.NewString()}},
		Metadata: map[string]string{"type": eventType, "content-type": "application/octet-stream"},
		Data:     []byte("\x00not JSON"),
	})
}

// appended follows an append with what else a shared server writes, now and then more than a page of it.
func (s *store) appended(stream string) {
	s.appends++
	switch {
	case s.appends%50 == 3:
		for range 100 {
			s.noise("orders-17", "OrderPlaced")
		}
	case s.appends%3 == 0:
		s.noise("$stats-127.0.0.1:2113", "$statsCollected")
	case s.appends%5 == 0:
		s.noise("$ce-"+stream, "$>")
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

// snapshot gives $all, and a channel that closes when it grows.
func (s *store) snapshot() ([]*recorded, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all, s.changed
}

func (s *store) lag(reads int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.laggingReads, s.indexed = reads, s.offset
}

// readStream gives as much of a stream as has been indexed.
func (s *store) readStream(name string) []*recorded {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := s.streams[name]
	if s.laggingReads > 0 {
		s.laggingReads--
		for len(list) > 0 && list[len(list)-1].CommitPosition >= s.indexed {
			list = list[:len(list)-1]
		}
	}
	return list
}
