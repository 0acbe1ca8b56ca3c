package esdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"strings"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
)

var validPrefix = regexp.MustCompile(`^[\w.-]+$`)

// parse reads the client's own kind of URL, with the added parameter "prefix".
func parse(address string, logger *slog.Logger) (*esdb.Configuration, names, error) {
	// A list of hosts is not a URL to net/url, so only the query is taken apart here.
	base, parameters, _ := strings.Cut(address, "?")
	query, err := url.ParseQuery(parameters)
	if err != nil {
		return nil, names{}, err
	}
	prefix := cmp.Or(query.Get("prefix"), "flowledger")
	if !validPrefix.MatchString(prefix) {
		return nil, names{}, errors.New("a prefix holds only letters, digits and _ . -")
	}
	query.Del("prefix")
	config, err := esdb.ParseConnectionString(base + "?" + query.Encode())
	if repeating, ok := errors.AsType[*url.Error](err); ok {
		err = repeating.Err
	}
	if err != nil {
		return nil, names{}, err
	}
	if config.DisableTLS && config.Password != "" {
		logger.Warn("the EventStoreDB password is not sent, because the URL has tls=false")
	}
	// A failed call is tried again with a new client, so one need not try for long.
	config.MaxDiscoverAttempts, config.NodePreference = 1, esdb.NodePreferenceLeader
	config.Logger = func(_ esdb.LogLevel, format string, args ...any) {
		if logger.Enabled(context.Background(), slog.LevelDebug) {
			logger.Debug("EventStoreDB client: " + fmt.Sprintf(format, args...))
		}
	}
	return config, names{prefix: prefix}, nil
}
