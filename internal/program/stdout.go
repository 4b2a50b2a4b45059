package program

import (
	"context"
	"fmt"
	"io"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/shutdown"
)

// checkedStdout remembers the first failed write, so that no command can lose its output and still exit with 0. If a
// signal arrives before the first write, nothing is written. If output has already started, it is allowed to finish,
// since a reader could mistake half of the manifests for all of them.
type checkedStdout struct {
	ctx     context.Context
	w       io.Writer
	started bool
	err     error
}

func (c *checkedStdout) Write(data []byte) (int, error) {
	if !c.started {
		c.started, c.err = true, shutdown.Commit(c.ctx)
	}
	if c.err != nil {
		return 0, c.err
	}
	written, err := c.w.Write(data)
	if err != nil {
		c.err = fmt.Errorf("standard output cannot be written (%w), so it is incomplete; check free space where it leads", diag.WithoutPath(err))
	}
	return written, c.err
}

// Unwrap lets the terminal package see whether the stream is a terminal.
func (c *checkedStdout) Unwrap() io.Writer { return c.w }
