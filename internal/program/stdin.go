package program

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// readStdin reads a command's standard input, up to the limit on input. A read cannot be interrupted, so it runs in a
// goroutine, which is left behind if the command's context ends first.
func readStdin(cmd *cobra.Command) (manifest.Input, error) {
	const name = "<stdin>"
	type outcome struct {
		data []byte
		err  error
	}
	ctx, stdin, done := cmd.Context(), cmd.InOrStdin(), make(chan outcome, 1)
	go func() {
		data, err := io.ReadAll(io.LimitReader(stdin, manifest.MaxInputBytes+1))
		done <- outcome{data, err}
	}()
	select {
	case <-ctx.Done():
		return manifest.Input{}, context.Cause(ctx)
	case read := <-done:
		if read.err != nil {
			return manifest.Input{}, diag.ErrorAt(diag.Position{File: name}, "%v", read.err)
		}
		if len(read.data) > manifest.MaxInputBytes {
			return manifest.Input{}, manifest.InputTooLarge(name)
		}
		return manifest.Input{Path: name, Data: read.data}, nil
	}
}
