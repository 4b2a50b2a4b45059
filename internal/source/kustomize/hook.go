package kustomize

import (
	"fmt"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/internal/diag"
)

const (
	hookKind                  = "KascadeHook"
	transformationsAnnotation = "alpha.config.kubernetes.io/transformations"
)

// hook is a Go callback that kustomize calls as if it were a builtin plugin.
type hook struct {
	transform func(resmap.ResMap) error
	generate  func() (resmap.ResMap, error)
	// standsFor is the function config that the hook replaces, if any.
	standsFor yaml.ResourceIdentifier
}

// addHook returns the config by which a kustomization calls the hook.
func (b *build) addHook(h *hook) string {
	name := "hook-" + strconv.Itoa(len(b.hooks))
	b.hooks[name] = h
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n", konfig.BuiltinPluginApiVersion, hookKind, name)
}

// plugin is what kustomize gets for any builtin kind that it does not know.
type plugin struct {
	*build
	hook *hook
}

func (p *plugin) Config(_ *resmap.PluginHelpers, config []byte) error {
	node, err := yaml.Parse(string(config))
	if err != nil {
		return err
	}
	if p.hook = p.hooks[node.GetName()]; p.hook == nil || node.GetKind() != hookKind {
		return diag.Errorf("kustomize has no builtin plugin %q; correct the kind", node.GetKind())
	}
	return nil
}

func (p *plugin) Transform(resources resmap.ResMap) error {
	err := p.hook.transform(resources)
	p.latest = resources.Resources()
	return err
}

func (p *plugin) Generate() (resmap.ResMap, error) { return p.hook.generate() }

// unhookMetadata corrects the origin and transformation annotations that buildMetadata asks for. Where they name a hook,
// it puts the user's own config, or drops the entry if the hook replaces no config.
func (b *build) unhookMetadata(r *resource.Resource) error {
	origin, err := r.GetOrigin()
	if err != nil {
		return err
	}
	if origin != nil {
		b.unhook(origin)
		if err := r.SetOrigin(origin); err != nil {
			return err
		}
	}
	steps, err := r.GetTransformations()
	if err != nil || steps == nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(o *resource.Origin) bool { return b.unhook(o) && o.ConfiguredBy.Kind == "" })
	if len(steps) == 0 {
		return r.ClearTransformations()
	}
	annotations := r.GetAnnotations()
	if annotations[transformationsAnnotation], err = steps.String(); err != nil {
		return err
	}
	return r.SetAnnotations(annotations)
}

// unhook makes an origin name the user's own config and repository, instead of a hook or a [link]. It reports whether the
// origin named a hook.
func (b *build) unhook(origin *resource.Origin) bool {
	b.linked.unlink(origin)
	h := b.hooks[origin.ConfiguredBy.Name]
	if h == nil || origin.ConfiguredBy.Kind != hookKind {
		return false
	}
	origin.ConfiguredBy = h.standsFor
	return true
}
