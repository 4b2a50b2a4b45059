// Package program is the command line that every program with functions has: it serves kpt and kustomize,
// prints the manuals, and turns errors into exit codes. kascade adds its other commands to it.
package program

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/shutdown"
	"github.com/kascade/kascade/internal/terminal"
)

// Program describes one program. It has at least one function.
type Program struct {
	Name, Version string
	// Short and Long are the text of --help.
	Short, Long string
	Functions   krm.Catalog
	// FunctionVariable, if set, is the environment variable by which an image names its function.
	FunctionVariable string
	// Rules, if set, returns the manuals of the lint rules.
	Rules func() []Topic
	// Commands are added to those that every program has.
	Commands []*cobra.Command
}

// Main calls run with the process's arguments and streams, and exits with its code. A signal ends it promptly.
func Main(run func(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int) {
	os.Exit(shutdown.Run(
		func(ctx context.Context) int { return run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr) },
		func(cause error) {
			terminal.ClearProgress(os.Stderr)
			exitCode(os.Stderr, cause)
		},
	))
}

// Run runs the program and returns the exit code. As in os.Args, args[0] is the name that the program was started
// under.
func (p Program) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	checked := &checkedStdout{ctx: ctx, w: stdout}
	// These streams escape the characters that could control a terminal. A command whose output is data for another
	// program writes to terminal.Verbatim(stdout) to avoid that.
	out := terminal.NewStream(checked, terminal.Text, terminal.StyleOf(stdout))
	messages := terminal.NewStream(stderr, terminal.Text, terminal.StyleOf(stderr))
	defer func() { _ = messages.Flush() }() // There is nowhere left to report that messages cannot be written.
	root := p.newRoot()
	root.SetArgs(p.implyCommand(args, stdin))
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(messages)
	err := root.ExecuteContext(ctx)
	flushErr := out.Flush()
	return exitCode(messages, cmp.Or(checked.err, flushErr, err))
}

func (p Program) newRoot() *cobra.Command {
	root := &cobra.Command{Use: p.Name, Short: p.Short, Long: p.Long, Version: p.Version, SilenceUsage: true, SilenceErrors: true}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(p.newFn(), p.newInstall(), p.newKustomizePlugin(), p.newExplain(), p.newVersion())
	root.AddCommand(p.Commands...)
	return root
}

func (p Program) newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), p.Name, p.Version) },
	}
}
