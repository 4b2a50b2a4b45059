package program

import (
	"context"
	"fmt"
	"io"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/shutdown"
)

// checkedStdout remembers the first failed write, so that no command can lose its output and exit 0. After a signal it
// refuses the first write. Output that has already started is finished, since a reader would take half of the manifests
// for all of them.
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
