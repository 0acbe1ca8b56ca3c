package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\r?\n.*?```")
	// invocation takes the arguments up to where the shell's own syntax begins.
	invocation = regexp.MustCompile(`(?m)(?:^ *|[(|] ?|\./)flowledger ((?:"[^"\n]*"|'[^'\n]*'|[^\r\n#>&|)\\])+)`)
	argument   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

func examplesOf(command *cobra.Command) []string {
	all := []string{command.Example}
	for _, sub := range command.Commands() {
		all = append(all, examplesOf(sub)...)
	}
	return all
}

func TestEveryCommandLineInTheManualAndTheHelpIsUnderstood(t *testing.T) {
	examples := examplesOf(new(cli).root())
	pages, _ := filepath.Glob("../../docs/*.md")
	front, _ := filepath.Glob("../../*.md")
	for _, page := range append(pages, front...) {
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

func TestTheReadmesFirstWorkflowRunsAsWritten(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	blocks := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```.*?```sh\r?\n(.*?)```").FindStringSubmatch(string(readme))
	if blocks == nil {
		t.Fatalf("the README has no model with commands after it: %v", err)
	}
	commands := strings.NewReplacer("flowledger ", "exec flowledger ", `"`, "'", "\r", "").Replace(blocks[2])
	script := "! exec flowledger serve &\nexec flowledger " +
		"ready --wait 60s\n" + commands + "stdout 'It was completed'\nstop\n-- trip.yaml --\n" + blocks[1]
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "readme.txtar"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir)
}
