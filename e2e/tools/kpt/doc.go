package main

import (
	"context"
	"os"

	olderdoc "github.com/GoogleContainerTools/kpt/commands/fn/doc"
	olderprinter "github.com/GoogleContainerTools/kpt/pkg/printer"
	"github.com/spf13/cobra"
)

// useOlderDoc replaces the `fn doc` command of the pinned kpt with that of v1.0.0-beta.57. The pinned command
// fails for every image, since it passes the container engine a --stdin flag that does not exist.
func useOlderDoc(group *cobra.Command) {
	for _, command := range group.Commands() {
		if command.Name() == "doc" {
			group.RemoveCommand(command)
			break
		}
	}
	ctx := olderprinter.WithContext(context.Background(), olderprinter.New(os.Stdout, os.Stderr))
	group.AddCommand(olderdoc.NewCommand(ctx, "kpt"))
}
