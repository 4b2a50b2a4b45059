package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/gc"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/lint/scan"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/report"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/git"
	"github.com/kascade/kascade/internal/terminal"
)

type lintFlags struct {
	source  *sourceFlags
	policy  lint.Policy
	failOn  lint.Threshold
	format  string
	base    string
	verbose bool
}

func newLint() *cobra.Command {
	f := &lintFlags{}
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Report what a cluster would reject or silently get wrong",
		Long: `Report what a cluster would reject (errors) or accept and then get wrong (warnings), with no cluster.

PATH is a folder, a file, or - for standard input; the default is the current folder. Plain manifests
are checked as they are, a Kptfile package after its mutators, and a kustomization as it is built.
Each package under a plain folder is checked on its own. The API server's own code judges every field.
A custom resource is held to its CRD, from the repository or from --crds.

"kascade explain" lists the rules. The annotation kascade.dev/ignore: RULE[,RULE] silences them on an object.`,
		Example: `  kascade lint .
  kascade lint --base origin/main
  kascade lint --fail-on warning --disable node-port-range clusters/
  kascade lint --format sarif . > kascade.sarif
  helm template ./chart | kascade lint -`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.base, "base", "", "report only the findings that this Git `REV` does not have")
	flags.StringVar(&f.format, "format", "text", "the `FORMAT` of the findings: "+strings.Join(report.LintFormats.Names(), ", "))
	flags.StringVar((*string)(&f.failOn), "fail-on", string(lint.OnError),
		"exit 1 on a finding of this `LEVEL` or above: "+strings.Join(f.failOn.Choices(), ", "))
	flags.StringSliceVar(&f.policy.Enable, "enable", nil, "turn on these `RULES`, or \"all\"")
	flags.StringSliceVar(&f.policy.Disable, "disable", nil, "turn off these `RULES`, or \"all\" but the enabled ones")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list every file, chart and base that was passed over")
	complete(cmd, "base")
	complete(cmd, "format", report.LintFormats.Names()...)
	complete(cmd, "fail-on", f.failOn.Choices()...)
	complete(cmd, "enable", rules.IDs()...)
	complete(cmd, "disable", rules.IDs()...)
	f.source = addSourceFlags(cmd)
	f.source.addConfigFlags(cmd)
	f.source.addServerFlags(cmd)
	return cmd
}

func (f *lintFlags) checkUsage() error {
	errs := []error{flagError("format", report.LintFormats.Check(f.format)), flagError("fail-on", f.failOn.Check())}
	for _, id := range f.policy.Enable {
		errs = append(errs, flagError("enable", lint.CheckRuleID(id)))
	}
	for _, id := range f.policy.Disable {
		errs = append(errs, flagError("disable", lint.CheckRuleID(id)))
	}
	return errors.Join(errs...)
}

func (f *lintFlags) run(cmd *cobra.Command, paths []string) error {
	options, err := f.source.options(cmd)
	if err := errors.Join(err, f.checkUsage()); err != nil {
		return err
	}
	defer options.Workers.Close()
	gc.SetPercent(gcPercent)
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	progress := terminal.ShowProgress(stderr)
	options.Progress = progress
	outcome, err := f.scan(cmd, options, paths)
	progress.Stop()
	if err != nil {
		return err
	}
	printer := messages.Printer{Style: terminal.StyleOf(stderr), Verbose: f.verbose}
	// Input with no objects usually means a wrong path. It must not give exit code 0 or a report with no findings.
	if outcome.IsEmpty() {
		printer.WriteNotes(stderr, outcome.Notes)
		return errors.New("the input holds no Kubernetes objects to check; name a folder or file of manifests")
	}
	dir, _ := os.Getwd() // If this fails, the report keeps absolute paths as they are.
	findings := report.Lint{
		Findings: outcome.Findings, Skipped: outcome.Notes, Unchecked: outcome.Unchecked, FailOn: f.failOn, Dir: dir, Style: terminal.StyleOf(stdout),
	}
	if err := findings.Write(stdout, f.format); err != nil {
		return err
	}
	printer.WriteNotes(stderr, outcome.Notes)
	findings.WriteTotal(stderr, outcome.Objects)
	if outcome.Known > 0 {
		fmt.Fprintf(stderr, "left out: %s that %s has too\n", phrase.Count(outcome.Known, "finding"), terminal.Escape(f.base))
	}
	if outcome.NeedsPartial {
		fmt.Fprintln(stderr, source.PartialHint)
	}
	switch {
	case outcome.Incomplete:
		return exitUnusable
	case slices.ContainsFunc(outcome.Findings, f.failOn.Fails):
		return exitFailed
	default:
		return nil
	}
}

// scan lints the paths, with the lint settings of their config file.
func (f *lintFlags) scan(cmd *cobra.Command, options source.Options, paths []string) (*scan.Outcome, error) {
	ctx, flags := cmd.Context(), f.source.projectFlags(cmd)
	if f.base != "" {
		change, err := project.Since(ctx, options, flags, f.base, paths)
		if err != nil {
			return nil, err
		}
		defer change.Close()
		outcome, err := scan.Change(ctx, change, f.adopt(cmd, change.Gate().Lint))
		return withGitNotes(outcome, change.After.Git), err
	}
	tree, err := project.Open(ctx, options, flags, paths)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	outcome, err := scan.Paths(ctx, paths, tree.Options, f.adopt(cmd, tree.Config.Lint))
	return withGitNotes(outcome, tree.Git), err
}

// adopt combines the config file's lint settings with the flags, and the flags win. It sets f.failOn, and
// returns the policy that says which rules run.
func (f *lintFlags) adopt(cmd *cobra.Command, file config.Lint) lint.Policy {
	if file.FailOn != "" && !cmd.Flags().Changed("fail-on") {
		f.failOn = file.FailOn
	}
	return file.Under(f.policy)
}

func withGitNotes(outcome *scan.Outcome, files *git.Tree) *scan.Outcome {
	if outcome != nil {
		for _, note := range git.Notes(files) {
			outcome.Notes = append(outcome.Notes, diag.Notef(note.File, "%s", note.Message))
		}
	}
	return outcome
}
