// Package esdbtest is a stand-in for an EventStoreDB server, for tests only. It
// speaks the real client's gRPC protocol, keeps its events in memory, and is
// awkward on purpose. It follows the server's documented behaviour, so passing
// against it proves the client's side of the protocol and nothing about a real server.
package esdbtest

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/gossip"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

// Options may be left zero.
type Options struct {
	// Certificate turns TLS on.
	Certificate *tls.Certificate
	// Credentials, as "user:password", must come with every read and append.
	Credentials string
	// Leader makes the server a follower that has replicated nothing. It
	// answers from its own empty log unless the caller requires the leader.
	Leader *Server
}

// Server is one node.
type Server struct {
	// Address is its host and port, and URL what a client needs if there is no TLS.
	Address, URL string

	options               Options
	store                 *store
	running               *grpc.Server
	lostReplies, cutReads atomic.Int32
}

// Start runs a server on a free loopback port until the test ends.
func Start(t testing.TB) *Server { return StartWith(t, Options{}) }

// StartWith is Start with options.
func StartWith(t testing.TB, options Options) *Server {
	t.Helper()
	s, err := Listen("127.0.0.1:"+testservers.FreePort(t), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s
}

// Listen runs a server until it is killed.
func Listen(address string, options Options) (*Server, error) {
	s := &Server{Address: address, options: options, store: newStore()}
	err := s.listenSoon()
	s.URL = "esdb://" + s.Address + "?tls=false"
	return s, err
}

func (s *Server) listen() error {
	listener, err := net.Listen("tcp", s.Address)
	if err != nil {
		return err
	}
	if s.URL == "" {
		s.Address = listener.Addr().String()
	}
	settings := []grpc.ServerOption{
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		grpc.StreamInterceptor(s.admit),
		grpc.WaitForHandlers(true),
	}
	if s.options.Certificate != nil {
		settings = append(settings, grpc.Creds(credentials.NewServerTLSFromCert(s.options.Certificate)))
	}
	running := grpc.NewServer(settings...)
	streams.RegisterStreamsServer(running, streamsService{Server: s})
	gossip.RegisterGossipServer(running, gossipService{Server: s})
	s.running = running
	go func() { _ = running.Serve(listener) }()
	return nil
}

// NewDatabase gives the URL of an empty log on this server.
func (s *Server) NewDatabase(testing.TB) string { return s.URL + "&prefix=" + rand.Text() }

// Kill cuts every connection and stops listening. The events are kept.
func (s *Server) Kill() { s.running.Stop() }

// Start has a killed server listen again at its address. It panics if that stays taken.
func (s *Server) Start() {
	if err := s.listenSoon(); err != nil {
		panic(err)
	}
}

// listenSoon outlasts a process that is being started, which holds a copy of each socket for a moment.
func (s *Server) listenSoon() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return retry.Until(ctx, retry.Pauses(100*time.Millisecond), s.listen)
}

// Wipe empties a killed server.
func (s *Server) Wipe() { s.store = newStore() }

// LoseReplies has the next n appends fail after they are written.
func (s *Server) LoseReplies(n int) { s.lostReplies.Store(int32(n)) }

// CutReads has the next n reads fail after their first event.
func (s *Server) CutReads(n int) { s.cutReads.Store(int32(n)) }

// Lag hides what is written from now on from the next n reads of a stream, as an
// index that is behind does. Appends are still judged by all that is written.
func (s *Server) Lag(n int) { s.store.lag(n) }

// due uses up one of the faults counted, if any is left.
func due(faults *atomic.Int32) bool { return faults.Load() > 0 && faults.Add(-1) >= 0 }

func (s *Server) admit(
	service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler,
) error {
	has := func(header, value string) bool {
		return slices.Contains(metadata.ValueFromIncomingContext(stream.Context(), header), value)
	}
	if want := s.options.Credentials; want != "" &&
		!has("authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(want))) {
		return status.Error(codes.Unauthenticated, "Bad gRPC response. HTTP status code: 401")
	}
	if leader := s.options.Leader; leader != nil && has("requires-leader", "true") {
		host, port, _ := net.SplitHostPort(leader.Address)
		stream.SetTrailer(
			metadata.Pairs("exception", "not-leader", "leader-endpoint-host", host, "leader-endpoint-port", port),
		)
		return status.Error(codes.NotFound, "Leader info available")
	}
	return handle(service, stream)
}

type gossipService struct {
	gossip.UnimplementedGossipServer
	*Server
}

func (s gossipService) Read(context.Context, *shared.Empty) (*gossip.ClusterInfo, error) {
	member := func(node *Server, state gossip.MemberInfo_VNodeState) *gossip.MemberInfo {
		host, port, _ := net.SplitHostPort(node.Address)
		number, _ := strconv.Atoi(port)
		return &gossip.MemberInfo{
			State: state, IsAlive: true, HttpEndPoint: &gossip.EndPoint{Address: host, Port: uint32(number)},
		}
	}
	if leader := s.options.Leader; leader != nil {
		return &gossip.ClusterInfo{
			Members: []*gossip.MemberInfo{
				member(s.Server, gossip.MemberInfo_Follower), member(leader, gossip.MemberInfo_Leader),
			},
		}, nil
	}
	return &gossip.ClusterInfo{Members: []*gossip.MemberInfo{member(s.Server, gossip.MemberInfo_Leader)}}, nil
}
