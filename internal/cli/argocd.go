package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/host/argocd"
	"github.com/kascade/kascade/internal/program"
	argosource "github.com/kascade/kascade/internal/source/argocd"
)

func newArgoCD() *cobra.Command {
	return program.NewGroup("argocd", "Be the commands of an Argo CD Config Management Plugin", newArgoCDDiscover(), newArgoCDGenerate())
}

func newArgoCDDiscover() *cobra.Command {
	return &cobra.Command{
		Use:   "discover",
		Short: "Print a line if the Application in the current folder uses kascade, and nothing if not",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			app, err := argocd.Current()
			if err != nil {
				return err
			}
			if reason := app.Claim(functions.All()); reason != "" {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), reason)
			}
			return err
		},
	}
}

func newArgoCDGenerate() *cobra.Command {
	render := &renderFlags{}
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Render the Application in the current folder",
		Long: `Render the Application in the current folder, reading nothing outside its repository.

The namespace is ARGOCD_APP_NAMESPACE. An Application's parameter ` + argosource.PipelineParameter + ` acts as --pipeline.
Plain manifests are read as by Argo CD's Directory source, whose settings are the parameters
` + argosource.RecurseParameter + `, ` + argosource.IncludeParameter + ` and ` + argosource.ExcludeParameter + `.

The flags are for the administrator who writes plugin.yaml.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := render.source.options(cmd)
			if err != nil {
				return err
			}
			app, err := argocd.Current()
			if err != nil {
				return err
			}
			if options, err = app.Options(options); err != nil {
				return err
			}
			return render.render(cmd, nil, options)
		},
	}
	render.addNoRecords(cmd)
	render.source = addSourceFlags(cmd)
	return cmd
}
