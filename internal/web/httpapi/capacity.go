package httpapi

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// smallBytes is the size up to which a body or an answer is not counted: a connection costs as much.
const smallBytes = 16 << 10

// limits bound what clients can make one server hold.
type limits struct {
	// maxRequests is how many requests may be in the engine at once, with as many
	// sign-ins besides. maxWaiting bounds long-polls and streams, and apart from them pages.
	maxRequests, maxWaiting int64
	// maxBuffered bounds the bytes of bodies and answers on their way.
	maxBuffered int64
	// maxParsed bounds the bytes of the bodies being worked on, each of which
	// takes many times its size. More wait their turn, up to parseWait.
	maxParsed int64
	parseWait time.Duration

	readTimeout, writeTimeout, heartbeat time.Duration
}

var defaultLimits = limits{
	maxRequests: 1024, maxWaiting: 4096,
	maxBuffered: 64 << 20, maxParsed: wire.MaxRequestBytes, parseWait: 5 * time.Second,
	readTimeout: 30 * time.Second, writeTimeout: 30 * time.Second, heartbeat: 15 * time.Second,
}

// capacity is how much of the limits is in use.
type capacity struct {
	limits
	requests, anonymous, waiting, pages slots
	bufferedBytes                       atomic.Int64
	parsing                             *semaphore.Weighted
}

func newCapacity(l limits) *capacity {
	return &capacity{
		limits:    l,
		requests:  slots{limit: l.maxRequests, of: "requests"},
		anonymous: slots{limit: l.maxRequests, of: "sign-ins"},
		waiting:   slots{limit: l.maxWaiting, of: "long-polls and streams"},
		pages:     slots{limit: l.maxWaiting, of: "requests for pages"},
		parsing:   semaphore.NewWeighted(l.maxParsed),
	}
}

// slots count one kind of request. Nobody queues for one.
type slots struct {
	taken atomic.Int64
	limit int64
	of    string
}

func (s *slots) acquire() error {
	if s.taken.Add(1) > s.limit {
		s.release()
		return api.TooManyRequests.Errorf("the server already has %d %s under way; try again shortly", s.limit, s.of)
	}
	return nil
}

func (s *slots) release() { s.taken.Add(-1) }

// takeSlot takes a slot in place of the one that the call holds.
func (c *call) takeSlot(s *slots) error {
	c.releaseSlot()
	if err := s.acquire(); err != nil {
		return err
	}
	c.slot = s
	return nil
}

// releaseSlot gives up what the call needs only while it works.
func (c *call) releaseSlot() {
	if c.slot != nil {
		c.slot.release()
		c.slot = nil
		c.releaseParsing()
	}
}

func (c *call) end() {
	c.releaseSlot()
	c.releaseParsing()
	if c.buffered > 0 {
		c.server.capacity.bufferedBytes.Add(-c.buffered)
	}
}

// reserveBuffer succeeds while any room is left, so that one answer may be larger than the limit.
func (c *call) reserveBuffer(size int) error {
	capacity := c.server.capacity
	c.buffered += int64(size)
	if capacity.bufferedBytes.Add(int64(size))-c.buffered >= capacity.maxBuffered {
		return tooManyBytes()
	}
	return nil
}

func (c *call) reserveParsing(size int) error {
	if size <= smallBytes || c.route.bulkBytes > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, c.server.capacity.parseWait)
	defer cancel()
	if c.server.capacity.parsing.Acquire(ctx, int64(size)) != nil {
		return tooManyBytes()
	}
	c.parsed = int64(size)
	return nil
}

func (c *call) releaseParsing() {
	if c.parsed > 0 {
		c.server.capacity.parsing.Release(c.parsed)
		c.parsed = 0
	}
}

func tooManyBytes() error {
	return api.TooManyRequests.Errorf("the server has too many large requests under way; try again shortly")
}

// beginWaiting turns the call into a long-poll or a stream: it is counted apart, and
// does not hold up a shutdown. The caller defers stop.
func (c *call) beginWaiting() (stop func(), err error) {
	if err := c.takeSlot(&c.server.capacity.waiting); err != nil {
		return nil, err
	}
	return c.endOnShutdown(), nil
}

func (c *call) endOnShutdown() (stop func()) {
	ctx, cancel := context.WithCancel(c.ctx)
	c.ctx = ctx
	forget := context.AfterFunc(c.server.shutdowns.of(c.request), cancel)
	return func() { forget(); cancel() }
}

// shutdowns has a context for each http.Server, which ends when that begins to shut down.
type shutdowns struct {
	mutex    sync.Mutex
	byServer map[*http.Server]context.Context
}

func (s *shutdowns) of(request *http.Request) context.Context {
	server, ok := request.Context().Value(http.ServerContextKey).(*http.Server)
	if !ok {
		return context.Background()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byServer[server] == nil {
		if s.byServer == nil {
			s.byServer = map[*http.Server]context.Context{}
		}
		ctx, cancel := context.WithCancel(context.Background())
		server.RegisterOnShutdown(cancel)
		s.byServer[server] = ctx
	}
	return s.byServer[server]
}
