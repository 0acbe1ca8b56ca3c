package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger/internal/testsupport/promisetest"
)

func surface(command *cobra.Command) []string {
	lines := []string{strings.Join(append([]string{command.CommandPath()}, strings.Fields(command.Use)[1:]...), " ")}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		line := command.CommandPath() + " --" + flag.Name + when(flag.Shorthand != "", " -"+flag.Shorthand) +
			when(flag.DefValue != "", " ="+flag.DefValue)
		lines = append(lines, strings.Join(append([]string{line}, flag.Annotations[variableAnnotation]...), " $"))
	})
	for _, alias := range command.Aliases {
		lines = append(lines, command.CommandPath()+" is also "+alias)
	}
	for _, sub := range command.Commands() {
		lines = append(lines, surface(sub)...)
	}
	return lines
}

func TestCommandsAndFlagsAreAsPromised(t *testing.T) {
	promisetest.Hold(t, "testdata/commands.list", surface(new(cli).root()))
}

func TestUsersTextCannotDriveATerminal(t *testing.T) {
	var out strings.Builder
	(&cli{out: &out}).table([]string{"请假", "a\x1b[2J\r\n\u009b\u202eb"}, []string{"leave", "🙂"})
	if want := "请假   a\\x1b[2J\\r\\n\\u009b\\u202eb\nleave  🙂\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestAFailedWriteLeavesTheOlderFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := writeLine(path, "older"); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("the connection broke")
	err := replaceFile(path, func(file io.Writer) error {
		_, _ = io.WriteString(file, "half")
		return broken
	})
	kept, _ := readLine(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, broken) || kept != "older" || len(files) != 1 {
		t.Errorf("got %v, %q and %v", err, kept, files)
	}
}

func TestTheRootTokenStaysOnItsMachine(t *testing.T) {
	t.Setenv(tokenVariable, "")
	data := t.TempDir()
	if err := writeLine(filepath.Join(data, tokenFile), "secret"); err != nil {
		t.Fatal(err)
	}
	for server, want := range map[string]string{
		"": "secret", "http://localhost:1": "secret", "http://[::1]:1": "secret", "https://other.example": "",
	} {
		if got := (&remote{server: server, data: data}).config().Token; got != want {
			t.Errorf("%q would get the token %q", server, got)
		}
	}
	if err := writeLine(filepath.Join(data, addressFile), "https://other.example"); err != nil {
		t.Fatal(err)
	}
	if got := (&remote{data: data}).config().Server; got == "https://other.example" {
		t.Errorf("a file in the folder sent the token to %s", got)
	}
}
