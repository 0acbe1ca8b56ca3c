package main

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/release"
)

func (c *cli) version() *cobra.Command {
	type build struct {
		Version       string `json:"version"`
		StorageFormat int    `json:"storageFormat"`
		Go            string `json:"go"`
		Platform      string `json:"platform"`
	}
	return c.offline("version", "Print the version", func(context.Context, []string) error {
		this := build{release.Version(), events.FormatVersion, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		return show(c, this, func(b build) {
			c.say("flowledger %s (storage format %d, %s, %s)", b.Version, b.StorageFormat, b.Go, b.Platform)
		})
	})
}
