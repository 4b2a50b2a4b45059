package program

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/terminal"
)

func (p Program) newFn() *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use:   "fn [FUNCTION]",
		Short: "Be a KRM function: ResourceList in, ResourceList out",
		Long: `Be a KRM function, for kpt and kustomize: read a ResourceList (YAML or JSON) on stdin and write one.

The function is the argument, else the name that the program was started under, else the one that its
image is for, else the kind of the functionConfig. "fn FUNCTION --help" prints its manual.`,
		Example:   "  kpt fn source . | " + p.Name + " fn " + p.Functions[len(p.Functions)-1].Name(),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: p.Functions.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !list {
				return p.runFn(cmd, args)
			}
			for _, function := range p.Functions {
				fmt.Fprintf(cmd.OutOrStdout(), "%s\t%s\n", function.Name(), function.Summary())
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "print each function's name and summary, with a tab between, and run none")
	commandHelp := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if function, err := p.Functions.Named(cmd.Flags().Arg(0)); err == nil {
			fmt.Fprint(cmd.OutOrStdout(), function.Manual())
		} else {
			commandHelp(cmd, args)
		}
	})
	return cmd
}

func (p Program) runFn(cmd *cobra.Command, args []string) error {
	var function *krm.Function
	var err error
	if len(args) > 0 {
		function, err = p.Functions.Named(args[0])
	} else if name := p.defaultFunction(); name != "" {
		function, err = p.Functions.Named(name)
	}
	if err != nil {
		return err
	}
	if !isPiped(cmd.InOrStdin()) {
		return errors.New("fn reads a ResourceList on stdin; pipe one in, as from kpt fn source, or have kpt, kustomize or kascade render run the function")
	}
	input, err := readStdin(cmd)
	if err != nil {
		return err
	}
	list, err := manifest.ParseResourceList(input.Path, input.Data)
	if err != nil {
		return err
	}
	if function == nil {
		if function, err = p.functionFor(list.Config); err != nil {
			return err
		}
	}
	session, err := krm.Serve(function, list, terminal.Verbatim(cmd.OutOrStdout()))
	// The results also go to stderr, because kustomize ignores the results in a ResourceList.
	messages.Printer{}.WriteResults(cmd.ErrOrStderr(), session.Results)
	if err != nil {
		return err
	}
	return StatusOf(session.Results)
}

// functionFor chooses a function by the config's kind. If the config is missing or is a ConfigMap, it chooses the
// function that has the program's own name, if there is one.
func (p Program) functionFor(config *manifest.Object) (*krm.Function, error) {
	if namesake, err := p.Functions.Named(p.Name); err == nil && (config == nil || config.GroupKind() == kinds.ConfigMap) {
		return namesake, nil
	}
	return p.Functions.ForConfig(config)
}
