// Kascade-fn runs kascade's mutators under kpt and kustomize. It is the small program in their images,
// and has neither Kubernetes' validation nor kustomize and Helm.
package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/mutators"
	"github.com/kascade/kascade/internal/program"
	"github.com/kascade/kascade/internal/version"
)

func main() {
	program.Main(program.Program{
		// The images install this program as kascade, and their released messages use that name.
		Name:    "kascade",
		Version: version.Version,
		Long: `This is kascade-fn, which has only kascade's mutators and a pipeline of them, for kpt and kustomize.
The full program also has manifest-linter, render, lint and plan.`,
		Functions:        mutators.All(),
		FunctionVariable: mutators.FunctionVariable,
		Commands:         onlyInTheFullProgram("render", "lint", "plan", "units", "fetch", "argocd"),
	}.Run)
}

// onlyInTheFullProgram returns commands that say where to find the real ones.
func onlyInTheFullProgram(names ...string) (commands []*cobra.Command) {
	for _, name := range names {
		commands = append(commands, &cobra.Command{
			Use: name, Hidden: true, DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return fmt.Errorf("this program has only the mutators; for %s, use the full kascade, or the image kascade/kascade", name)
			},
		})
	}
	return commands
}
