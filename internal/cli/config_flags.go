package cli

import (
	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/exclude"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
)

// addConfigFlags adds --config and --exclude, for the commands that read the config file.
func (s *sourceFlags) addConfigFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.project.Config, "config", "", "read this `FILE` in place of the nearest "+source.ConfigFile)
	flags.StringArrayVar(&s.project.Exclude, "exclude", nil, "leave out the paths that match this `GLOB`, as in .gitignore; may be repeated")
}

func (s *sourceFlags) checkExclusions() error {
	for _, pattern := range s.project.Exclude {
		if err := exclude.CheckPattern(pattern); err != nil {
			return flagError("exclude", err)
		}
	}
	return nil
}

func (s *sourceFlags) projectFlags(cmd *cobra.Command) project.Flags {
	flags := s.project
	flags.HasPartial = cmd.Flags().Changed("partial")
	return flags
}
