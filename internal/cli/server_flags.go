package cli

import (
	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/workspace"
)

func (s *sourceFlags) addCRDFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&s.crds, "crds", nil, "a file or folder at this `PATH` holds CRDs that the cluster has; may be repeated")
}

// addServerFlags adds --cluster, --kubernetes-version and --crds. They are for lint and plan, which judge
// objects as a cluster's API server would.
func (s *sourceFlags) addServerFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&s.bound.OnlyClusters, "cluster", nil, "look only at what is deployed to the cluster of this `NAME`; may be repeated")
	cmd.Flags().StringVar(&s.bound.KubernetesVersion, "kubernetes-version", "",
		"judge as Kubernetes `X.Y` does (default: the config file's, or else "+apiserver.Version{}.String()+")")
	s.addCRDFlag(cmd)
}

func (s *sourceFlags) applyServerFlags(o *source.Options) error {
	if _, err := apiserver.ParseVersion(o.KubernetesVersion); err != nil {
		return flagError("kubernetes-version", err)
	}
	o.CRDs = source.GivenCRDs{}
	for _, path := range s.crds {
		crds, err := source.ReadCRDs(&workspace.Workspace{Stdin: o.Stdin}, path)
		if err != nil {
			return flagError("crds", err)
		}
		o.CRDs[""] = append(o.CRDs[""], crds...)
	}
	return nil
}
