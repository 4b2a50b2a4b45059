package program

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/host/kustomizeplugin"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/shutdown"
	"github.com/kascade/kascade/internal/terminal"
)

// kustomizePluginCommand is the command that runs when the program is started under the name of a config's kind, such
// as LabelPropagator. That is how kustomize starts a legacy plugin.
const kustomizePluginCommand = "kustomize-plugin"

func (p Program) newKustomizePlugin() *cobra.Command {
	return &cobra.Command{
		Use:    kustomizePluginCommand + " KIND CONFIG",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		// A plugin's config can add arguments such as --help. They must not be parsed, since kustomize would read the
		// help text as objects.
		DisableFlagParsing: true,
		RunE:               p.runKustomizePlugin,
	}
}

func (p Program) runKustomizePlugin(cmd *cobra.Command, args []string) error {
	function, err := p.Functions.OfKind(args[0])
	if err != nil {
		return err
	}
	if len(args) != 2 || !isPiped(cmd.InOrStdin()) {
		return fmt.Errorf("%s is a kustomize plugin, which takes a config file and no other argument, and objects on stdin; "+
			"list the config under transformers, and see %s explain %s", function.Kind(), p.Name, function.Name())
	}
	config, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	stream, err := readStdin(cmd)
	if err != nil {
		return err
	}
	session, err := kustomizeplugin.Serve(function, manifest.Input{Path: args[1], Data: config}, stream, terminal.Verbatim(cmd.OutOrStdout()))
	if err != nil {
		return err
	}
	messages.Printer{}.WriteResults(cmd.ErrOrStderr(), session.Results)
	return StatusOf(session.Results)
}

func (p Program) newInstall() *cobra.Command {
	return NewGroup("install", "Set "+p.Name+" up inside another tool", &cobra.Command{
		Use:   "kustomize-plugins DIR",
		Short: "Lay the functions out as kustomize plugins, which need no --enable-exec",
		Long: `Copy this program into DIR, with a link to it for each function's kind.

With KUSTOMIZE_PLUGIN_HOME set to DIR, "kustomize build --enable-alpha-plugins" then runs any
transformer of those kinds that has no function annotation. Other plugins in DIR are left alone.`,
		Example:           "  " + p.Name + " install kustomize-plugins ~/.config/kustomize/plugin",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              p.runInstallPlugins,
	})
}

func (p Program) runInstallPlugins(cmd *cobra.Command, args []string) error {
	if args[0] == "" {
		return errors.New("DIR is empty; give the folder that KUSTOMIZE_PLUGIN_HOME names")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	defer shutdown.Hold()()
	dirs, err := kustomizeplugin.Install(args[0], program, p.Name, p.Functions)
	if err != nil {
		return fmt.Errorf("cannot install into %s (%w); give a folder that this user can write to", args[0], err)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), phrase.Count(len(p.Functions), "plugin"), "installed in", strings.Join(dirs, " and "))
	return nil
}
