// Command kpt is kpt's own `fn` command group, for tests that need the real host.
//
// The rest of kpt talks to clusters and Git, and would only lengthen the build.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/kptdev/kpt/commands/fn"
	"github.com/kptdev/kpt/pkg/lib/errors"
	"github.com/kptdev/kpt/pkg/lib/errors/resolver"
	"github.com/kptdev/kpt/pkg/printer"
	"github.com/spf13/cobra"
)

func main() {
	ctx := printer.WithContext(context.Background(), printer.New(os.Stdout, os.Stderr))
	root := &cobra.Command{Use: "kpt", SilenceUsage: true, SilenceErrors: true}
	root.PersistentFlags().BoolVar(&printer.TruncateOutput, "truncate-output", true, "shorten a function's long output")
	group := fn.GetCommand(ctx, root.Name())
	useOlderDoc(group)
	root.AddCommand(group)
	if err := root.ExecuteContext(ctx); err != nil {
		message, exitCode := explain(err)
		if message != "" {
			fmt.Fprintln(os.Stderr, message)
		}
		os.Exit(exitCode)
	}
}

// explain returns kpt's own message and exit code for an error. The message is empty if kpt has already printed the error.
func explain(err error) (message string, exitCode int) {
	if known, ok := resolver.ResolveError(err); ok {
		return known.Message, known.ExitCode
	}
	if wrapper := new(errors.Error); errors.As(err, &wrapper) {
		if cause, ok := errors.UnwrapErrors(wrapper); ok {
			return "Error: " + cause.Error(), 1
		}
		return wrapper.Error(), 1
	}
	return "error: " + err.Error(), 1
}
