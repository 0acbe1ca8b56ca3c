// Package manualtest runs the commands of a page of the manual, in order and in one shell, as its reader would.
package manualtest

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/examples"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

//go:embed prelude.sh
var prelude string

var (
	// shellText is a fenced block of shell, or an indented line outside any block. The third choice skips other blocks.
	shellText = regexp.MustCompile("(?ms)^```sh\n(.*?)^```|^    ([^\n]+)|^```.*?^```")
	// ours leaves out the commands of other programs, such as go, mvn and docker.
	ours    = regexp.MustCompile(`^(export |curl |(.*[(|] ?)?flowledger )`)
	address = regexp.MustCompile(`[a-z0-9]+://\S*`)
	heading = regexp.MustCompile(`(?m)^## (before|with) (.+?)(?: => (.*))?$`)
)

// Commands gives those of a page that run Flowledger or call it.
func Commands(page string) (commands []string) {
	joinLines := strings.NewReplacer("\r", "", "\\\r\n", "", "\\\n", "")
	text := joinLines.Replace(string(enginetest.Must(os.ReadFile(page))))
	for _, block := range shellText.FindAllStringSubmatch(text, -1) {
		commands = append(commands, strings.Split(block[1]+block[2], "\n")...)
	}
	return slices.DeleteFunc(commands, func(line string) bool { return !ours.MatchString(line) })
}

// Follow runs a page's commands, with flowledger from the PATH, in a folder that holds the examples. Each must
// succeed. The reader is a shell script that does what the page takes for granted, and may use prelude.sh:
//
//	COMMANDS               are run first
//	## with OLD => NEW     replaces a placeholder in the page's commands
//	## before TEXT         the lines below it are run before the first command that holds the text
func Follow(t *testing.T, page, reader string, variables ...string) (output string) {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || testing.Short() {
		t.Skip("needs bash, and starts servers")
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", prelude+script(t, Commands(page), reader))
	shell.Dir, shell.WaitDelay = t.TempDir(), time.Second
	shell.Env = slices.Concat(os.Environ(), variables, []string{
		"FLOWLEDGER_LISTEN=127.0.0.1:" + testservers.FreePort(t), "PAGE=" + enginetest.Must(filepath.Abs(page)),
		"GORACE=atexit_sleep_ms=0",
	})
	enginetest.OK(t, os.CopyFS(filepath.Join(shell.Dir, "examples"), examples.Files))
	printed, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, printed[max(0, len(printed)-1500):])
	}
	return string(printed)
}

func script(t *testing.T, commands []string, reader string) string {
	parts, steps := heading.Split(reader, -1), make([]string, len(commands))
	for i, found := range heading.FindAllStringSubmatch(reader, -1) {
		at := slices.IndexFunc(commands, func(command string) bool { return strings.Contains(command, found[2]) })
		if at < 0 {
			t.Fatalf("the page has no command with %q", found[2])
		}
		steps[at] += parts[i+1]
		for j := at; j < len(commands) && found[1] == "with"; j++ {
			commands[j] = strings.ReplaceAll(commands[j], found[2], found[3])
		}
	}
	for i, command := range commands {
		command, _, _ = strings.Cut(command, "  #")
		for _, url := range address.FindAllString(command, -1) {
			if !strings.Contains(url, "$") {
				t.Fatalf("%s must be replaced by a server that the test has started", url)
			}
		}
		steps[i] += fmt.Sprintf("\necho '$ %s'\n%s\n", strings.ReplaceAll(command, "'", `'\''`), command)
	}
	return parts[0] + strings.Join(steps, "")
}
