package stores_test

import (
	"net"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func openAny(t *testing.T, url string) error {
	if strings.HasPrefix(url, "redis") {
		views, err := stores.OpenViews(t.Context(), url, "", nil)
		if err == nil {
			return views.Close()
		}
		return err
	}
	log, err := stores.OpenLog(t.Context(), url, "", nil)
	if err == nil {
		return log.Close()
	}
	return err
}

func expectRefusal(t *testing.T, url string, words ...string) {
	t.Helper()
	err := openAny(t, url)
	if err == nil || strings.Contains(err.Error(), "hunter") || strings.Contains(err.Error(), "zq") ||
		strings.Contains(err.Error(), "\n") {
		t.Fatalf("%s: %v", url, err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%s: %v, want %q", url, err, word)
		}
	}
}

func TestAWrongURLNamesTheStoreAndHidesThePassword(t *testing.T) {
	// A server that hangs up on everyone.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	host := listener.Addr().String()
	for scheme, name := range map[string]string{
		"postgres": "PostgreSQL log", "postgresql": "PostgreSQL log", "redis": "Redis views", "rediss": "Redis views",
		"esdb": "EventStoreDB log", "esdb+discover": "EventStoreDB log",
	} {
		for _, password := range []string{"hunter", "hunter@zq", "hunter:zq"} {
			expectRefusal(t, scheme+"://ops:"+password+"@"+host, name)
		}
		for _, password := range []string{"hunter/zq", "1/hunter", "hunter#zq", "hunter?zq", "hunter%zq", "hunter zq"} {
			expectRefusal(t, scheme+"://ops:"+password+"@"+host, name, "percent-encode")
		}
		expectRefusal(t, scheme+"://ops:hunter@127.0.0.1:port", name)
	}
	expectRefusal(t, "postgres://"+host+"?password=hunter&sslmode=maybe", "PostgreSQL", "sslmode")
	expectRefusal(t, "redis://:hunter@"+host+"?prefix={", "Redis", "prefix")
	expectRefusal(t, "mysql://ops:hunter@"+host, "esdb://", "postgres://")
	expectRefusal(t, "host=db password=hunter", "postgres://")
}

func TestAWrongPasswordIsSaidAndARightOneMayHoldAnything(t *testing.T) {
	redis, postgres := testservers.Redis(t, "--requirepass", "a@b/c"), testservers.Postgres(t)
	if err := postgres.Exec(`CREATE ROLE ops SUPERUSER LOGIN PASSWORD 'a@b/c'`); err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{
		strings.Replace(redis.URL, "//", "//:SECRET@", 1):            "WRONGPASS",
		strings.Replace(postgres.URL, "postgres@", "ops:SECRET@", 1): "password authentication failed",
	} {
		expectRefusal(t, strings.Replace(pattern, "SECRET", "hunter", 1), want)
		if err := openAny(t, strings.Replace(pattern, "SECRET", "a@b%2Fc", 1)); err != nil {
			t.Error(err)
		}
	}
}

func TestADatabaseThatIsNotPreparedIsSaidWithItsCure(t *testing.T) {
	postgres := testservers.Postgres(t)
	err := postgres.Exec(`CREATE ROLE ops LOGIN PASSWORD 'hunter'; REVOKE CREATE ON SCHEMA public FROM PUBLIC`)
	if err != nil {
		t.Fatal(err)
	}
	missing := strings.Replace(postgres.URL, "/postgres?sslmode=disable", "/absent", 1)
	expectRefusal(t, missing, `"absent" does not exist`, "create the database")
	if err := openAny(t, missing); strings.Contains(err.Error(), "TLS") {
		t.Errorf("the attempt with TLS is blamed: %v", err)
	}
	expectRefusal(t, postgres.URL+"&search_path=absent", "create the schema")
	expectRefusal(t, strings.Replace(postgres.URL, "postgres@", "ops:hunter@", 1), "permission denied", "grant it CREATE")
}
