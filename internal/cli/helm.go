package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/terminal"
)

// newHelmWrapper returns the hidden command that runs when kustomize starts this program in place of helm.
func newHelmWrapper() *cobra.Command {
	return &cobra.Command{
		Use:                kustomize.HelmWrapper,
		Hidden:             true,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := kustomize.RunHelm(cmd.Context(), args, terminal.Verbatim(cmd.OutOrStdout())); err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), err) // There is no "error:" prefix, since this text becomes part of kustomize's error.
				return exitFailed
			}
			return nil
		},
	}
}
