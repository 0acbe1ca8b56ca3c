package httpapi

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func padded(size int) string { return "{" + strings.Repeat(" ", size-2) + "}" }

func TestABodyMayBeFourMiBAndNoMore(t *testing.T) {
	if testing.Short() {
		t.Skip("sends requests of the largest size")
	}
	s := serve(t, &stub{}, Options{}, nil)
	s.ask("POST /v1/instances", padded(wire.MaxRequestBytes)).want(t, 201, "", "")

	// This client reads nothing until it has sent everything.
	eager := s.dial("POST /v1/instances", fmt.Sprint("Content-Length: ", wire.MaxRequestBytes+1))
	if _, err := io.WriteString(eager, padded(wire.MaxRequestBytes+1)); err != nil {
		t.Fatal(err)
	}
	readReply(t, eager).want(t, 413, api.TooLarge, "4096 KiB")

	readReply(t, s.dial("POST /v1/instances", "Content-Length: 1000000000000")).want(t, 413, api.TooLarge, "4096 KiB")

	chunked := s.dial("POST /v1/instances", "Transfer-Encoding: chunked")
	fmt.Fprintf(chunked, "%x\r\n%s\r\n0\r\n\r\n", wire.MaxRequestBytes+1, padded(wire.MaxRequestBytes+1))
	readReply(t, chunked).want(t, 413, api.TooLarge, "4096 KiB")
}

func TestACallerWithoutATokenMaySendLittle(t *testing.T) {
	s := serve(t, &stub{}, Options{}, nil)
	s.ask("POST /v1/login", padded(smallBytes)).want(t, 401, api.Unauthenticated, "")
	s.ask("POST /v1/login", padded(smallBytes+1)).want(t, 413, api.TooLarge, "16 KiB")
}

func TestTenTimesTooMuchLoadIsRefusedAndThenServed(t *testing.T) {
	const slots = 4
	release := make(chan struct{})
	s := serve(t, &stub{start: func(context.Context, api.StartInstance) (api.Instance, error) {
		<-release
		return api.Instance{}, nil
	}}, Options{}, func(l *limits) { l.maxRequests = slots })
	replies := make(chan reply)
	for range 10 * slots {
		go func() { replies <- s.ask("POST /v1/instances", "{}") }()
	}
	for range 9 * slots {
		r := <-replies
		r.want(t, 429, api.TooManyRequests, "try again")
		if r.header.Get("Retry-After") == "" {
			t.Error("there is no Retry-After")
		}
	}
	s.ask("GET /readyz", "").want(t, 200, "", "")
	s.ask("POST /v1/login", "{}").want(t, 401, api.Unauthenticated, "nobody is known")
	close(release)
	for range slots {
		(<-replies).want(t, 201, "", "")
	}
	s.ask("POST /v1/instances", "{}").want(t, 201, "", "")
}

func TestLargeBodiesTakeTurnsAndLeaveSmallOnesAlone(t *testing.T) {
	for name, limit := range map[string]func(*limits){
		"buffered": func(l *limits) { l.maxBuffered = 512 << 10 },
		"parsed":   func(l *limits) { l.maxParsed, l.parseWait = 1<<20, 10*time.Millisecond },
	} {
		t.Run(name, func(t *testing.T) {
			working, release := make(chan struct{}), make(chan struct{})
			s := serve(t, &stub{start: func(_ context.Context, start api.StartInstance) (api.Instance, error) {
				if start.ID == "slow" {
					close(working)
					<-release
				}
				return api.Instance{}, nil
			}}, Options{}, limit)
			large := padded(900 << 10)
			var slow sync.WaitGroup
			slow.Go(func() { s.ask("POST /v1/instances", `{"id":"slow"`+large[1:]).want(t, 201, "", "") })
			<-working
			refused := s.dial("POST /v1/instances", fmt.Sprint("Content-Length: ", len(large)))
			_, _ = io.WriteString(refused, large)
			readReply(t, refused).want(t, 429, api.TooManyRequests, "large requests")
			// Its handler has returned, and given its bytes back, once the server hangs up or answers again.
			_, _ = io.WriteString(refused, "GET /healthz HTTP/1.0\r\n\r\n")
			_, _ = io.Copy(io.Discard, refused)
			s.ask("POST /v1/instances", "{}").want(t, 201, "", "")
			close(release)
			slow.Wait()
			s.ask("POST /v1/instances", large).want(t, 201, "", "")
		})
	}
}

func TestASlowSenderHoldsNoSeatAndIsDropped(t *testing.T) {
	s := serve(t, &stub{}, Options{}, func(l *limits) { l.maxRequests, l.readTimeout = 1, 300*time.Millisecond })
	slow := s.dial("POST /v1/instances", "Content-Length: 100")
	fmt.Fprint(slow, "{")
	s.ask("POST /v1/instances", "").want(t, 201, "", "")
	readReply(t, slow).want(t, 408, requestTimeout, "did not arrive")
}

func TestLongPollsAreCountedApartAndEndOnShutdown(t *testing.T) {
	polling := make(chan struct{})
	s := serve(t, &stub{activate: func(ctx context.Context) ([]api.Job, error) {
		close(polling)
		<-ctx.Done()
		return nil, ctx.Err()
	}}, Options{}, func(l *limits) { l.maxRequests, l.maxWaiting = 1, 1 })
	const poll = `{"type":"pay","wait":"1m"}`
	ended := make(chan reply)
	go func() { ended <- s.ask("POST /v1/jobs/activate", poll) }()
	<-polling
	s.ask("POST /v1/instances", "{}").want(t, 201, "", "")
	s.ask("POST /v1/jobs/activate", poll).want(t, 429, api.TooManyRequests, "long-polls")
	if err := s.Config.Shutdown(t.Context()); err != nil {
		t.Error(err)
	}
	(<-ended).want(t, 503, api.Unavailable, "try again")
}

func TestAFollowerThatStopsReadingIsDropped(t *testing.T) {
	dropped := make(chan error)
	s := serve(t, &stub{follow: func(_ context.Context, _ api.EventQuery, handle func(api.Event) error) (err error) {
		for event := (api.Event{Actor: strings.Repeat("x", 64<<10)}); err == nil; {
			err = handle(event)
		}
		dropped <- err
		return err
	}}, Options{}, func(l *limits) { l.writeTimeout = 100 * time.Millisecond })
	s.dial("GET /v1/events", "Accept: text/event-stream")
	if err := <-dropped; !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the feed ended with %v", err)
	}
}

func TestAStreamResumesBeatsAndEndsWithItsToken(t *testing.T) {
	var revoked atomic.Bool
	s := serve(t, &stub{
		admit: func(gate.Credentials) error {
			if revoked.Load() {
				return api.Unauthenticated.Errorf("revoked")
			}
			return nil
		},
		follow: func(ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
			err := handle(api.Event{Position: query.After + "1", At: time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC),
				Data: []byte("{\n}")})
			<-ctx.Done()
			return err
		},
	}, Options{}, func(l *limits) { l.heartbeat = 5 * time.Millisecond })
	response, err := s.open("GET /v1/events?after=1", "", "Accept", wire.EventStream, "Last-Event-ID", "4")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var heard strings.Builder
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		heard.WriteString(lines.Text() + "\n")
		revoked.Store(strings.Contains(heard.String(), "id: ") && strings.Contains(heard.String(), ": still here"))
	}
	for _, want := range []string{
		"id: 41\ndata: {\"at\":\"2030-01-31T09:00:00.000000Z\"", `"data":{}`, "event: error\ndata: {",
		`"code":"unauthenticated"`,
	} {
		if !strings.Contains(heard.String(), want) {
			t.Errorf("%q lacks %q", &heard, want)
		}
	}
}

func TestABackupCutShortNeverLooksWhole(t *testing.T) {
	s := serve(t, &stub{backup: func(to io.Writer) error {
		_, _ = io.WriteString(to, strings.Repeat("{}\n", 10_000))
		return errors.New("the disk is gone")
	}}, Options{}, nil)
	response, err := s.open("GET /v1/admin/backup", "")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("the body ended as a whole one does")
	}

	s = serve(t, &stub{backup: func(io.Writer) error { return api.Forbidden.Errorf("not you") }}, Options{}, nil)
	s.ask("GET /v1/admin/backup", "").want(t, 403, api.Forbidden, "not you")
}
