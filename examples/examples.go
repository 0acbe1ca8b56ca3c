// Package examples holds the sample workflows, for the demo to deploy and the designer to offer. Read or
// copy the files; which ones there are is no promise.
package examples

import "embed"

// Files are the definitions, and the folders of packages.
//
//go:embed *.yaml onboarding
var Files embed.FS
