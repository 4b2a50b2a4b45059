package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/filewrite"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/output"
	"github.com/kascade/kascade/internal/patch"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/program"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/report"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/terminal"
	"github.com/kascade/kascade/internal/workspace"
)

type renderFlags struct {
	source                        *sourceFlags
	inPlace, diff, check, verbose bool
	noRecords                     bool
	outputDir                     string
}

func newRender() *cobra.Command {
	f := &renderFlags{}
	cmd := &cobra.Command{
		Use:   "render [PATH...]",
		Short: "Run a pipeline and print what is to be applied",
		Long: `Run a pipeline in process and print what is to be applied.

PATH is a folder, a file, or - for standard input; the default is the current folder. A folder with
a Kptfile runs its pipeline, one with a kustomization is built, and plain manifests go through the
default pipeline. On a non-zero exit no manifests are printed and no file changes.`,
		Example: `  kascade render clusters/ | kubectl apply -f -
  kascade render --diff clusters/
  kascade render --in-place clusters/
  kascade render --output rendered/ overlays/prod
  helm template ./chart | kascade render --pipeline labels.yaml -`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&f.inPlace, "in-place", "i", false, "edit the source files")
	flags.BoolVar(&f.diff, "diff", false, "show the edit as a unified diff, and write nothing")
	flags.BoolVar(&f.check, "check", false, "exit 1 if the edit is not empty, and write nothing")
	flags.StringVarP(&f.outputDir, "output", "o", "", "write a file for each object under `DIR`, and remove those written earlier that are stale")
	f.addNoRecords(cmd)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list every change, warning and note")
	completeFolders(cmd, "output")
	f.source = addSourceFlags(cmd)
	f.source.addConfigFlags(cmd)
	f.source.addCRDFlag(cmd)
	return cmd
}

func (f *renderFlags) addNoRecords(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.noRecords, "no-records", false, "leave out the records by which a later run undoes the functions' work")
}

// notFolders are the formats that people pass to -o out of habit from kubectl and other tools. Here -o takes a folder.
var notFolders = []string{"yaml", "json", "name", "stdout", "unwrap", "-"}

func (f *renderFlags) checkUsage(paths []string) error {
	switch {
	case f.inPlace && (f.diff || f.check):
		return errors.New("--diff and --check write nothing, and --in-place does; choose one")
	case f.inPlace && f.outputDir != "":
		return errors.New("--in-place and --output write to different places; choose one")
	case f.inPlace && f.noRecords:
		return errors.New("--in-place needs the records, to undo what a parent stops asking for; leave out --no-records, or set record: false on a step")
	case f.inPlace && slices.ContainsFunc(paths, workspace.IsStream):
		return errors.New("standard input or a pipe cannot be edited in place; leave out --in-place to print the result")
	case slices.Contains(notFolders, f.outputDir):
		return fmt.Errorf("--output takes a folder, and not a format or a stream; leave it out to print YAML, or write ./%s for a folder of that name", f.outputDir)
	case isFile(f.outputDir):
		return fmt.Errorf("--output %s is a file; give a folder, or redirect standard output for one file", f.outputDir)
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (f *renderFlags) run(cmd *cobra.Command, paths []string) error {
	options, err := f.source.options(cmd)
	if err := errors.Join(err, f.checkUsage(paths)); err != nil {
		return err
	}
	if options, err = project.ForRender(options, f.source.projectFlags(cmd), paths); err != nil {
		return err
	}
	return f.render(cmd, paths, options)
}

func (f *renderFlags) render(cmd *cobra.Command, paths []string, options source.Options) error {
	defer options.Workers.Close()
	stderr := cmd.ErrOrStderr()
	progress := terminal.ShowProgress(stderr)
	defer progress.Stop()
	options.Progress, options.OutputDir, options.NoRecords = progress, f.outputDir, f.noRecords
	options.ForEdit = f.outputDir == "" && f.changesFiles()

	outcome, err := source.Render(cmd.Context(), paths, options)
	if err == nil {
		err = program.StatusOf(outcome.Results)
	}
	var changes []filewrite.Change
	if err == nil && f.changesFiles() {
		changes, err = f.change(cmd, outcome, options)
	}
	if err == nil {
		err = f.print(cmd, outcome, changes, progress)
	}
	progress.Stop()
	summary := report.Summary{Style: terminal.StyleOf(stderr), Verbose: f.verbose}
	if outcome != nil {
		summary.Write(stderr, outcome)
	}
	if errors.Is(err, exitFailed) {
		fmt.Fprintln(stderr, "a function failed, so nothing was printed or written")
	}
	if err != nil {
		return err
	}
	return f.conclude(cmd, summary, outcome, changes)
}

func (f *renderFlags) changesFiles() bool { return f.inPlace || f.outputDir != "" || f.onlyLooks() }

func (f *renderFlags) onlyLooks() bool { return f.diff || f.check }

// change works out the edits to the files. It also makes them, unless --diff or --check is given.
func (f *renderFlags) change(cmd *cobra.Command, outcome *source.Outcome, options source.Options) (changes []filewrite.Change, err error) {
	if f.outputDir != "" {
		options.Progress.Start("comparing with "+f.outputDir, 0)
		changes, err = output.Folder(f.outputDir, outcome.Objects, options.Namespace)
	} else {
		changes, err = output.InPlace(outcome.SourceFiles(), options.Progress)
	}
	if err != nil || f.onlyLooks() {
		return changes, err
	}
	return changes, filewrite.Apply(cmd.Context(), changes, options.Progress)
}

// print writes the diff or the manifests to standard output. If the diff cannot be applied as a patch, it adds a note to the outcome.
func (f *renderFlags) print(cmd *cobra.Command, outcome *source.Outcome, changes []filewrite.Change, progress *terminal.Progress) error {
	progress.Start("formatting", 0)
	stdout := cmd.OutOrStdout()
	switch {
	case f.diff:
		notes, err := patch.Write(progress.YieldTo(stdout), changes, terminal.StyleOf(stdout))
		outcome.Notes = append(outcome.Notes, notes...)
		return err
	case f.changesFiles():
		return nil
	default:
		return manifest.WriteStreamAvoiding(progress.YieldTo(terminal.Verbatim(stdout)), outcome.Objects, terminal.HasCommand)
	}
}

func (f *renderFlags) conclude(cmd *cobra.Command, summary report.Summary, outcome *source.Outcome, changes []filewrite.Change) error {
	switch stderr := cmd.ErrOrStderr(); {
	case f.onlyLooks():
		summary.WritePending(stderr, changes)
	case f.changesFiles():
		summary.WriteChanged(stderr, changes)
	default:
		fmt.Fprintln(stderr, phrase.Count(len(outcome.Objects), "object"), "rendered")
	}
	if f.check && len(changes) > 0 {
		return exitFailed
	}
	return nil
}
