package main

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/internal/events"
)

// release is set by scripts/release.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (c *cli) version() *cobra.Command {
	type build struct {
		Version       string `json:"version"`
		StorageFormat int    `json:"storageFormat"`
		Go            string `json:"go"`
		Platform      string `json:"platform"`
	}
	return c.offline("version", "Print the version", func(context.Context, []string) error {
		return show(c, build{version(), events.FormatVersion, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}, func(b build) {
			c.say("flowledger %s (storage format %d, %s, %s)", b.Version, b.StorageFormat, b.Go, b.Platform)
		})
	})
}
