package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// complete has the shell offer the given words for a flag's value, and no file names.
func complete(cmd *cobra.Command, flag string, words ...string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// completeFolders has the shell offer only folders for a flag's value.
func completeFolders(cmd *cobra.Command, flag string) {
	_ = cmd.MarkFlagDirname(flag) // This fails only for a flag that does not exist.
}

// emptyRemedies says what to give each flag that must not be empty. An empty value usually comes
// from a variable that is not set, and must not pass for the default.
var emptyRemedies = []struct{ flag, remedy string }{
	{"allow-host", "give a host, or leave the flag out to allow any"},
	{"base", "give a branch, tag or commit"},
	{"cache", "give a folder, or leave the flag out"},
	{"config", "give a file, or leave the flag out"},
	{"kubernetes-version", "give one such as 1.36"},
	{"output", "give a folder"},
	{"pipeline", `give a file, or "default"`},
}

// refuseEmptyFlags returns an error for each flag in emptyRemedies that was given with an empty value.
func refuseEmptyFlags(cmd *cobra.Command) error {
	var errs []error
	for _, empty := range emptyRemedies {
		if flag := cmd.Flags().Lookup(empty.flag); flag != nil && flag.Changed && flag.Value.String() == flag.DefValue { // The default of each such flag is empty.
			errs = append(errs, fmt.Errorf("--%s is empty; %s", empty.flag, empty.remedy))
		}
	}
	return errors.Join(errs...)
}

// flagError names the flag whose value caused an error. It returns nil for nil.
func flagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w", flag, err)
}
