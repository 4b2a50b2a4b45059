package program

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/suggest"
)

// Topic is a function or a lint rule whose manual the explain command can print.
type Topic struct {
	Section, Name, Summary, Manual string
}

func (p Program) topics() []Topic {
	var all []Topic
	for _, function := range p.Functions {
		all = append(all, Topic{"Functions", function.Name(), function.Summary(), function.Manual()})
	}
	if p.Rules != nil {
		all = append(all, p.Rules()...)
	}
	return all
}

func (p Program) newExplain() *cobra.Command {
	argument, subject := "FUNCTION", "a function"
	if p.Rules != nil {
		argument, subject = "FUNCTION or RULE", "a function or a lint rule"
	}
	return &cobra.Command{
		Use:   "explain [" + argument + "]",
		Short: "Print the manual of " + subject + ", or list them all",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return p.topicNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return p.listTopics(cmd.OutOrStdout())
			}
			return p.explain(cmd.OutOrStdout(), args[0])
		},
	}
}

func (p Program) explain(out io.Writer, name string) error {
	if function, err := p.Functions.OfKind(name); err == nil {
		name = function.Name()
	}
	for _, t := range p.topics() {
		if t.Name == name {
			_, err := io.WriteString(out, t.Manual)
			return err
		}
	}
	subject := "function"
	if p.Rules != nil {
		subject = "function or rule"
	}
	return fmt.Errorf("no %s is named %q; %s", subject, name, suggest.Remedy(name, p.topicNames()))
}

func (p Program) topicNames() []string {
	var names []string
	for _, t := range p.topics() {
		names = append(names, t.Name)
	}
	return names
}

func (p Program) listTopics(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	section := ""
	for _, t := range p.topics() {
		if t.Section != section {
			if section != "" {
				fmt.Fprintln(table)
			}
			section = t.Section
			fmt.Fprintln(table, section+":")
		}
		fmt.Fprintf(table, "  %s\t%s\n", t.Name, t.Summary)
	}
	fmt.Fprintf(table, "\nFor a manual: %s explain NAME\n", p.Name)
	return table.Flush()
}
