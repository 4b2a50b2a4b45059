// Package cli is kascade's command line. It reads the flags, calls the packages that do the work, and chooses the exit code.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/mutators"
	"github.com/kascade/kascade/internal/program"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/version"
)

const exitFailed, exitUnusable = program.Failed, program.Unusable

// gcPercent is the garbage collector's target (GOGC) for lint and plan. Both make much short-lived garbage, so
// collecting less often saves time at the cost of some memory.
const gcPercent = 200

// Main runs the program and returns its exit code. As in os.Args, args[0] is the name that the program was started under.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if program.NameOf(args[0]) == kustomize.HelmWrapper {
		args = append([]string{"kascade", kustomize.HelmWrapper}, args[1:]...)
	}
	return program.Program{
		Name:    "kascade",
		Version: version.Version,
		Short:   "Carry a parent's intent down to its children in Kubernetes manifests",
		Long: `kascade carries a parent object's intent (labels, a restart, a Service type, an owner) down to its
children at render time, and says what a cluster would reject and what a change would restart.

Exit codes: 0 all well; 1 a function reported an error, or a finding, difference or effect reached
the failing level; 2 wrong usage, wrong config, or input that cannot be read.`,
		Functions:        functions.All(),
		FunctionVariable: mutators.FunctionVariable,
		Rules:            ruleTopics,
		Commands: []*cobra.Command{
			newRender(),
			newPlan(),
			newLint(),
			newUnits(),
			newFetch(),
			newHelmWrapper(),
			newArgoCD(),
		},
	}.Run(ctx, args, stdin, stdout, stderr)
}
