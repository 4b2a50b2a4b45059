package program

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/suggest"
)

// NewGroup returns a command that only holds subcommands, and fails if the subcommand is missing or unknown. By default
// cobra would print help and exit with code 0, which a calling tool takes for success.
func NewGroup(name, summary string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{Use: name, Short: summary}
	group.AddCommand(commands...)
	group.RunE = func(_ *cobra.Command, args []string) error {
		names := make([]string, len(commands))
		for i, command := range commands {
			names[i] = command.Name()
		}
		if len(args) == 0 {
			return fmt.Errorf("%s needs a command; %s", name, suggest.Remedy("", names))
		}
		return fmt.Errorf("unknown command %q; %s", name+" "+args[0], suggest.Remedy(args[0], names))
	}
	return group
}
