package program

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// readStdin reads a command's standard input, up to the limit on input. A read cannot be interrupted, so it runs in a
// goroutine, which is left behind if the command's context ends first.
func readStdin(cmd *cobra.Command) (manifest.Input, error) {
	type outcome struct {
		data  []byte
		fault *diag.Diagnostic
	}
	ctx, files, done := cmd.Context(), &workspace.Workspace{Stdin: cmd.InOrStdin()}, make(chan outcome, 1)
	go func() {
		data, fault := files.Read(workspace.Entry{Path: workspace.Stdin})
		done <- outcome{data, fault}
	}()
	select {
	case <-ctx.Done():
		return manifest.Input{}, context.Cause(ctx)
	case read := <-done:
		if read.fault != nil {
			return manifest.Input{}, read.fault
		}
		return manifest.Input{Path: files.Name(workspace.Stdin), Data: read.data}, nil
	}
}
