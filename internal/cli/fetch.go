package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/prefetch"
	"github.com/kascade/kascade/internal/source/remote/fetch"
	"github.com/kascade/kascade/internal/terminal"
)

type fetchFlags struct {
	source *sourceFlags
	base   string
}

func newFetch() *cobra.Command {
	f := &fetchFlags{}
	cmd := &cobra.Command{
		Use:   "fetch [--base REV] [PATH...]",
		Short: "Bring remote charts and bases into the cache",
		Long: `Bring the charts, bases and repositories that PATH names into the cache, so that render, lint and plan
work with no network. The default PATH is the current folder.

Running this is the permission to connect to the hosts that the files name, with your Helm, Docker and
Git credentials. For files that you do not trust, list the hosts with --allow-host.

Branches and version ranges are resolved again on each run. The exit code is 1 if anything could not be fetched.`,
		Example: `  kascade fetch
  kascade fetch --base origin/main --allow-host ghcr.io --allow-host '*.githubusercontent.com'`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&f.base, "base", "", "also fetch what this Git `REV` needs, for plan --base")
	complete(cmd, "base")
	f.source = addInputFlags(cmd)
	f.source.addConfigFlags(cmd)
	return cmd
}

func (f *fetchFlags) run(cmd *cobra.Command, paths []string) error {
	options, err := f.source.options(cmd)
	if err != nil {
		return err
	}
	defer options.Workers.Close()
	stderr, cache := cmd.ErrOrStderr(), f.source.cache.open(true)
	progress := terminal.ShowProgress(stderr)
	options.Progress = progress
	fetched, failed := 0, 0
	err = prefetch.Run{Options: options, Flags: f.source.projectFlags(cmd), Cache: cache, Fetcher: fetch.New(cache, f.source.cache.hosts), Report: func(result prefetch.Result) {
		terminal.ClearProgress(stderr)
		if result.Err != nil {
			failed++
			fmt.Fprintln(stderr, terminal.StyleOf(stderr).Red("error:"), terminal.Escape(result.Err.Error()))
			return
		}
		line := "fetched " + result.Ref.String()
		if version := result.Resolution.Version; version != "" && version != result.Ref.Version {
			line += " (" + version + ")"
		}
		fetched++
		fmt.Fprintln(stderr, terminal.Escape(line))
	}}.Paths(cmd.Context(), f.base, paths)
	progress.Stop()
	if err != nil {
		return err
	}
	fmt.Fprintf(stderr, "%d fetched, %d already in the cache, %d failed\n", fetched, cache.Found()-fetched, failed)
	if failed > 0 {
		return exitFailed
	}
	return nil
}
