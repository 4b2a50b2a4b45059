package cli

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/gc"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/gate"
	"github.com/kascade/kascade/internal/plan/sides"
	"github.com/kascade/kascade/internal/report"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/terminal"
)

type planFlags struct {
	source                   *sourceFlags
	base, format             string
	failOn                   []string
	maxRestarts, assumePods  int
	allowBrokenBase, verbose bool
}

func newPlan() *cobra.Command {
	f := &planFlags{}
	cmd := &cobra.Command{
		Use:   "plan {BEFORE AFTER | --base REV [PATH...]}",
		Short: "Say what a change will restart, replace, expose or fail on",
		Long: `Say what a change will restart, replace, expose or fail on, with no cluster.

BEFORE and AFTER are folders, files, or - for standard input. With --base, PATH (by default the
current folder) is compared with the same path at a Git revision. Plain manifests are taken as they
are, a Kptfile package after its mutators, and a kustomization as it is built.

Each changed object gets the gravest effect that applies:
  rejected          the API server or a webhook refuses it, as for a change to an immutable field
  delete            the object is gone
  replace-machines  Cluster API or HyperShift rolls out new machines
  exposure          who can reach a Service, a route or some pods changes
  restart           the pod template changes
  create, update    the rest, and objects that leave Git but stay in the cluster

A change may also carry the risks data-loss, outage and privilege. One whose consequences cannot be
worked out, such as a new version of a chart that is not in the cache, is listed as unknown.`,
		Example: `  kascade plan --base HEAD
  kascade plan --base origin/main --format markdown clusters/ > comment.md
  kascade plan --fail-on rejected,delete --max-restarts 20 old/ new/
  helm template ./chart | kascade plan released.yaml -`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.base, "base", "", "compare the work tree with this Git `REV`")
	flags.StringVar(&f.format, "format", "text", "the `FORMAT` of the plan: "+strings.Join(report.PlanFormats.Names(), ", "))
	flags.StringSliceVar(&f.failOn, "fail-on", []string{string(effect.Rejected)}, "exit 1 on any of these `EFFECTS`, risks or \"unknown\", or on \"none\"")
	flags.IntVar(&f.maxRestarts, "max-restarts", 0, "exit 1 if more than `N` pods restart (default no limit)")
	flags.IntVar(&f.assumePods, "assume-pods", 1, "count `N` pods for a workload whose manifest gives no number")
	flags.BoolVar(&f.allowBrokenBase, "allow-broken-base", false, "go on although the earlier side has errors; objects that it cannot give count as new")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every field and note, and values in full")
	complete(cmd, "base")
	complete(cmd, "format", report.PlanFormats.Names()...)
	complete(cmd, "fail-on", effect.FailOnNames()...)
	f.source = addSourceFlags(cmd)
	f.source.addConfigFlags(cmd)
	f.source.addServerFlags(cmd)
	return cmd
}

func (f *planFlags) checkUsage(cmd *cobra.Command, paths []string) error {
	if !cmd.Flags().Changed("base") && len(paths) != 2 {
		return errors.New("plan needs two sides; give BEFORE and AFTER, or --base REV (--base HEAD shows what is not committed)")
	}
	return flagError("format", report.PlanFormats.Check(f.format))
}

// gates returns the conditions on which plan exits with 1, such as --fail-on and --max-restarts. Where a flag
// is not given, the config file's setting applies.
func (f *planFlags) gates(cmd *cobra.Command, file config.Plan) (gate.Gates, error) {
	names := f.failOn
	if file.FailOn != nil && !cmd.Flags().Changed("fail-on") {
		names = file.FailOn
	}
	failOn, err := effect.ParseFailOn(names)
	gates := gate.Gates{FailOn: failOn, AssumePods: f.assumePods, MaxRestarts: file.MaxRestarts}
	if cmd.Flags().Changed("max-restarts") {
		gates.MaxRestarts = &f.maxRestarts
	}
	switch {
	case err != nil:
		return gates, flagError("fail-on", err)
	case len(f.failOn) == 0:
		return gates, errors.New(`--fail-on is empty; give effects, or "none"`)
	case f.maxRestarts < 0:
		return gates, errors.New("--max-restarts is negative; give a number of pods, or leave it out for no limit")
	case f.assumePods < 0 || f.assumePods > math.MaxInt32:
		return gates, errors.New("--assume-pods is out of range; give a number of pods")
	}
	return gates, nil
}

func (f *planFlags) run(cmd *cobra.Command, paths []string) error {
	options, optionsErr := f.source.options(cmd)
	_, gatesErr := f.gates(cmd, config.Plan{})
	if err := errors.Join(optionsErr, gatesErr, f.checkUsage(cmd, paths)); err != nil {
		return err
	}
	defer options.Workers.Close()
	gc.SetPercent(gcPercent)
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	progress := terminal.ShowProgress(stderr)
	defer progress.Stop()
	options.Progress = progress
	input, err := f.read(cmd, sides.Reader{
		Options: options, Flags: f.source.projectFlags(cmd), AllowBrokenBefore: f.allowBrokenBase, OmitStrays: f.base != "" && !f.verbose,
	}, paths)
	if err != nil {
		return err
	}
	gates, err := f.gates(cmd, input.Gate)
	if err != nil {
		return err
	}
	progress.Start("comparing", 0)
	result := plan.Compare(input.Before, input.After, options.Namespace)
	progress.Stop()

	messages.Printer{Style: terminal.StyleOf(stderr), Verbose: f.verbose}.WriteNotes(stderr, input.Notes)
	out := report.Plan{Plan: result, Verdict: gates.Judge(result), Skipped: input.Notes, Style: terminal.StyleOf(stdout), Verbose: f.verbose}
	if err := out.Write(stdout, f.format); err != nil {
		return err
	}
	out.WriteFailures(stderr, terminal.StyleOf(stderr))
	if !out.Verdict.Passed() {
		return exitFailed
	}
	return nil
}

func (f *planFlags) read(cmd *cobra.Command, reader sides.Reader, paths []string) (*sides.Sides, error) {
	switch {
	case f.base == "":
		return reader.Paths(cmd.Context(), paths[0], paths[1])
	case len(paths) == 0:
		return reader.Revision(cmd.Context(), f.base, ".")
	default:
		return reader.Revision(cmd.Context(), f.base, paths...)
	}
}
