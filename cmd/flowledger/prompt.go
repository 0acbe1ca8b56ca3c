package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func yesFlag(command *cobra.Command, into *bool) {
	command.Flags().BoolVarP(into, "yes", "y", false, "do not ask, even if definitions depend on it")
}

// despite does something of which there may be a warning. A person at a terminal is asked first, unless they have said
// yes. A script goes on, and is told afterwards.
func (c *cli) despite(ctx context.Context, warning string, yes bool, do func() error) error {
	if warning == "" {
		return do()
	}
	if _, atTerminal := terminalOf(c.in); atTerminal && !yes {
		c.note("%s", warning)
		if !c.agrees(ctx) {
			c.note("Nothing was changed.")
			return errReported
		}
		return do()
	}
	if err := do(); err != nil {
		return err
	}
	c.note("%s", warning)
	return nil
}

// agrees takes an interrupt for a no.
func (c *cli) agrees(ctx context.Context) bool {
	fmt.Fprint(c.err, "Go on? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.in).ReadString('\n') // The end of the input is a no.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

// readPassword keeps a password out of the shell's history and the list of processes.
func (c *cli) readPassword(prompt string, piped *bufio.Reader) (string, error) {
	line, err := c.readSecretLine(prompt, piped)
	if err != nil {
		return "", err
	}
	password := strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n")
	if password == "" {
		return "", usagef("the password is empty; type one, or pipe it in")
	}
	return password, nil
}

func (c *cli) readSecretLine(prompt string, piped *bufio.Reader) (string, error) {
	if descriptor, ok := terminalOf(c.in); ok {
		fmt.Fprint(c.err, prompt+": ")
		typed, err := term.ReadPassword(descriptor)
		fmt.Fprintln(c.err)
		return string(typed), err
	}
	line, err := piped.ReadString('\n')
	if errors.Is(err, io.EOF) {
		return line, nil
	}
	return line, err
}
