package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/manualtest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\r?\n.*?```")
	// invocation takes the arguments up to where the shell's own syntax begins.
	invocation = regexp.MustCompile(`(?m)(?:^ *|[(|] ?|\./)flowledger ((?:"[^"\n]*"|'[^'\n]*'|[^\r\n#>&|)\\])+)`)
	argument   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

func pages() []string {
	return append(Must(filepath.Glob("../../docs/*.md")), Must(filepath.Glob("../../*.md"))...)
}

func examplesOf(command *cobra.Command) []string {
	all := []string{command.Example}
	for _, sub := range command.Commands() {
		all = append(all, examplesOf(sub)...)
	}
	return all
}

func TestEveryCommandLineInTheManualAndTheHelpIsUnderstood(t *testing.T) {
	examples := examplesOf(new(cli).root())
	for _, page := range pages() {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		examples = append(examples, shellBlock.FindAllString(string(content), -1)...)
	}
	lines := invocation.FindAllStringSubmatch(strings.Join(examples, "\n"), -1)
	if len(lines) < 50 {
		t.Fatalf("only %d command lines were found", len(lines))
	}
	for _, line := range lines {
		if err := understand(argument.FindAllString(line[1], -1)); err != nil {
			t.Errorf("flowledger %s: %v", line[1], err)
		}
	}
}

func understand(args []string) error {
	root := new(cli).root()
	root.InitDefaultCompletionCmd()
	command, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}

func TestEveryCommandInTheManualRuns(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	for _, page := range pages() {
		name := strings.TrimSuffix(filepath.Base(page), ".md")
		// Moving needs an old engine, so tests/activiti follows that page.
		if name == "moving" || len(manualtest.Commands(page)) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader := string(Must(os.ReadFile("testdata/manual/" + name + ".sh")))
			variables := []string{
				"RECEIVER=" + receiver.Listener.Addr().String(),
				"MAIL_SERVER=" + testservers.SMTP(t, testservers.SMTPOptions{Password: "PASSWORD"}).Address,
			}
			if strings.Contains(reader, "$BUCKET") {
				variables = append(variables, "BUCKET="+testservers.S3(t).URL)
			}
			output := manualtest.Follow(t, page, reader, variables...)
			if strings.HasPrefix(name, "README") && !strings.Contains(output, "It was completed") {
				t.Error(output)
			}
		})
	}
}
