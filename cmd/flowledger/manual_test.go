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
	mention    = regexp.MustCompile("`flowledger ([^`]+)`")
	subcommand = regexp.MustCompile(`^[a-z][a-z-]*$`)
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

// Sentences and tables leave arguments out, so only the commands and flags that they name are checked.
func TestEveryCommandThatTheManualMentionsExists(t *testing.T) {
	for _, page := range pages() {
		for _, found := range mention.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
			root, words := new(cli).root(), argument.FindAllString(found[1], -1)
			root.InitDefaultCompletionCmd()
			command, rest, err := root.Find(words)
			if err != nil || command.HasSubCommands() && len(rest) > 0 && subcommand.MatchString(rest[0]) {
				t.Errorf("%s has no such command as %s", page, found[0])
				continue
			}
			command.InitDefaultHelpFlag()
			for _, word := range rest {
				name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
				if strings.HasPrefix(word, "--") && command.Flag(name) == nil {
					t.Errorf("%s has no such flag as in %s", page, found[0])
				}
			}
		}
	}
}

func TestTheReferenceNamesEveryCommand(t *testing.T) {
	reference := string(Must(os.ReadFile("../../docs/command-line.md")))
	for _, family := range new(cli).root().Commands() {
		rows := strings.Join(regexp.MustCompile("(?m)^\\|[^|]*`"+family.Name()+"\\b.*").FindAllString(reference, -1), "")
		for _, command := range append(family.Commands(), family) {
			if !regexp.MustCompile("[` ]" + command.Name() + "[` ]").MatchString(rows) {
				t.Errorf("it lacks %s", command.CommandPath())
			}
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
