package program

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/terminal"
)

// ExitStatus is an error that sets the exit code and prints nothing, because the command has already reported the
// cause.
type ExitStatus int

const (
	// Failed means that a function reported an error, or that a check found something grave enough to fail the command.
	Failed ExitStatus = 1
	// Unusable means wrong usage, wrong config, or input that cannot be read. It is also the code for every error that
	// is not an ExitStatus.
	Unusable ExitStatus = 2
)

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// exitCode prints an error that nobody has reported yet, and returns the code for it.
func exitCode(stderr io.Writer, err error) int {
	if err == nil {
		return 0
	}
	status := Unusable
	if !errors.As(err, &status) {
		for line := range strings.SplitSeq(terminal.EscapeLines(err.Error()), "\n") {
			if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t") || line == "" {
				fmt.Fprintln(stderr, line)
			} else {
				fmt.Fprintln(stderr, terminal.StyleOf(stderr).Red("error:"), line)
			}
		}
	}
	return int(status)
}

// StatusOf returns the exit status that results call for, or nil.
func StatusOf(results []krm.Result) error {
	switch {
	case krm.Misconfigured(results):
		return Unusable
	case krm.Failed(results):
		return Failed
	default:
		return nil
	}
}
