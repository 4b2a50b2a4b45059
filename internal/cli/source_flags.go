package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/suggest"
	"github.com/kascade/kascade/internal/worker"
)

// loadRestrictors are the values of --load-restrictor, spelled as kustomize spells them. The first is the default.
var loadRestrictors = []string{kustomize.RootOnly, kustomize.Unrestricted}

// sourceFlags are the flags by which a command turns paths into objects.
type sourceFlags struct {
	bound   source.Options
	project project.Flags
	cache   cacheFlags
	crds    []string
}

func addSourceFlags(cmd *cobra.Command) *sourceFlags {
	s := addInputFlags(cmd)
	flags, o := cmd.Flags(), &s.bound
	flags.BoolVar(&o.AllowExec, "allow-exec", false, "let other people's exec and container functions run")
	flags.DurationVar(&o.ExecTimeout, "exec-timeout", step.DefaultTimeout, "the time limit for each of those functions, and for helm")
	flags.BoolVar(&o.AllowRemote, "allow-remote", false, "let kustomizations fetch remote bases")
	flags.BoolVar(&o.EnableHelm, "enable-helm", false, "let kustomizations inflate Helm charts")
	flags.BoolVar(&o.Partial, "partial", false, "leave out what needs a program or the network that no flag allows, say so, and go on")
	return s
}

// addInputFlags adds the flags that fetch shares with the other commands. None of them lets a program run.
func addInputFlags(cmd *cobra.Command) *sourceFlags {
	s := &sourceFlags{bound: source.Options{ExecTimeout: step.DefaultTimeout}}
	flags, o := cmd.Flags(), &s.bound
	flags.StringVar(&o.Pipeline, "pipeline", "", "run this `FILE` (a Kptfile, or function configs), or \"default\", in place of the Kptfile's or the default pipeline")
	flags.StringVarP(&o.Namespace, "namespace", "n", "", "the `NS` where objects without a namespace will land; it is not written into them")
	flags.StringVar(&o.LoadRestrictor, "load-restrictor", loadRestrictors[0], "with `RULE` LoadRestrictionsNone, a kustomization may load files outside its folder")
	s.cache.add(cmd)
	complete(cmd, "load-restrictor", loadRestrictors...)
	complete(cmd, "namespace")
	return s
}

// options checks the flags, and returns the options that they set. The caller sets Progress, and must close Workers if it builds anything.
func (s *sourceFlags) options(cmd *cobra.Command) (source.Options, error) {
	o := s.bound
	o.Catalog, o.Stdin = functions.All(), cmd.InOrStdin()
	o.Workers = worker.NewPool()
	if err := namecheck.Namespace(o.Namespace); err != nil {
		return o, fmt.Errorf("--namespace %w", err)
	}
	switch {
	case !slices.Contains(loadRestrictors, o.LoadRestrictor):
		return o, fmt.Errorf("unknown --load-restrictor %q; %s", o.LoadRestrictor, suggest.Remedy(o.LoadRestrictor, loadRestrictors))
	case o.ExecTimeout <= 0:
		return o, errors.New("--exec-timeout must be more than zero; give a time such as 30s")
	}
	if !cmd.Flags().Changed("load-restrictor") {
		o.LoadRestrictor = ""
	}
	err := errors.Join(refuseEmptyFlags(cmd), s.cache.applyTo(&o, cmd), s.checkExclusions(), s.applyServerFlags(&o))
	return o, err
}
