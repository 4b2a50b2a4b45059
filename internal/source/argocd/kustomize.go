package argocd

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/pkg/util"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// kustomization builds a kustomize source, and lets it load files from anywhere in the repository. Many users run Argo CD
// with LoadRestrictionsNone, and kascade often cannot see that setting because it is not in Git.
func (b *build) kustomization(ctx context.Context, tools deploy.Tools) (objects []*manifest.Object, err error) {
	options := deploy.KustomizeOptions{Unrestricted: true, KubeVersion: b.app.KubeVersion}
	if b.Kustomize != nil {
		options.KubeVersion, options.APIVersions = cmp.Or(b.Kustomize.KubeVersion, options.KubeVersion), b.Kustomize.APIVersions
		if _, found := kustomize.FileIn(b.files.Files(), b.checkout.Dir); !found {
			return nil, b.files.Errorf(b.checkout.Dir, "the Application has kustomize settings, and this folder has no kustomization; add one, or remove the settings")
		}
		if options.Overlay, err = kustomize.Edit(b.files, b.checkout.Dir, b.edit); err != nil {
			tools.DependOnKustomization(b.checkout)
			return nil, err
		}
	}
	return tools.Kustomize(ctx, b.checkout, options)
}

// edit does what Argo CD's calls of `kustomize edit` do.
func (b *build) edit(k *types.Kustomization) error {
	settings := b.Kustomize
	k.NamePrefix, k.NameSuffix = cmp.Or(settings.NamePrefix, k.NamePrefix), cmp.Or(settings.NameSuffix, k.NameSuffix)
	k.Namespace = cmp.Or(settings.Namespace, k.Namespace)
	k.Patches = append(k.Patches, settings.Patches...)
	for _, component := range settings.Components {
		isMissing := settings.IgnoreMissingComponents && !b.files.Has(filepath.Join(b.checkout.Dir, component))
		if !isMissing && !slices.Contains(k.Components, component) {
			k.Components = append(k.Components, component)
		}
	}
	annotations := settings.CommonAnnotations
	if settings.CommonAnnotationsEnvsubst {
		annotations = b.substituteAll(annotations)
	}
	return cmp.Or(
		b.setImages(k), setReplicas(k, settings.Replicas), b.addLabels(k),
		addPairs(&k.CommonAnnotations, annotations, settings.ForceCommonAnnotations, "forceCommonAnnotations"),
	)
}

func (b *build) substituteAll(pairs map[string]string) map[string]string {
	substituted := map[string]string{}
	for key, value := range pairs {
		substituted[key] = b.substitute(value)
	}
	return substituted
}

// setImages does what `kustomize edit set image` does. It replaces the kustomization's whole entry for an image, except
// that a name, tag or digest given as * keeps its old value.
func (b *build) setImages(k *types.Kustomization) error {
	if len(b.Kustomize.Images) == 0 {
		return nil
	}
	written := map[string]types.Image{}
	for _, image := range slices.Backward(k.Images) {
		written[image.Name] = image
	}
	images := maps.Clone(written)
	for i, text := range b.Kustomize.Images {
		image, ok := parseImage(b.substitute(text))
		if !ok {
			return diag.Errorf("kustomize.images[%d] changes nothing, and kustomize refuses it; write NAME:TAG, NAME@DIGEST or NAME=IMAGE", i)
		}
		old := written[image.Name]
		images[image.Name] = types.Image{
			Name: image.Name, NewName: orKept(image.NewName, old.NewName), NewTag: orKept(image.NewTag, old.NewTag), Digest: orKept(image.Digest, old.Digest),
		}
	}
	k.Images = slices.SortedFunc(maps.Values(images), func(a, b types.Image) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

func parseImage(text string) (image types.Image, ok bool) {
	old, replacement, renames := strings.Cut(text, "=")
	if !renames {
		image.Name, image.NewTag, image.Digest = util.SplitImageName(text)
		return image, image.Name != text
	}
	image.NewName, image.NewTag, image.Digest = util.SplitImageName(replacement)
	image.Name = old
	return image, true
}

func orKept(part, old string) string {
	if part == "*" {
		return old
	}
	return part
}

func setReplicas(k *types.Kustomization, settings []api.Replicas) error {
	for i, replicas := range settings {
		count, err := strconv.ParseInt(replicas.Count.String(), 10, 32)
		if err != nil {
			return diag.Errorf("kustomize.replicas[%d].count is not a whole number; correct it", i)
		}
		k.Replicas = slices.DeleteFunc(k.Replicas, func(old types.Replica) bool { return old.Name == replicas.Name })
		k.Replicas = append(k.Replicas, types.Replica{Name: replicas.Name, Count: count})
	}
	return nil
}

func (b *build) addLabels(k *types.Kustomization) error {
	settings := b.Kustomize
	pairs := &k.CommonLabels //nolint:staticcheck // deprecated, and still what Argo CD sets
	switch {
	case len(settings.CommonLabels) == 0:
		return nil
	case settings.LabelWithoutSelector:
		at := slices.IndexFunc(k.Labels, func(l types.Label) bool {
			return !l.IncludeSelectors && l.IncludeTemplates == settings.LabelIncludeTemplates
		})
		if at < 0 {
			at, k.Labels = len(k.Labels), append(k.Labels, types.Label{IncludeTemplates: settings.LabelIncludeTemplates})
		}
		pairs = &k.Labels[at].Pairs
	case settings.LabelIncludeTemplates:
		return diag.Errorf("kustomize.labelIncludeTemplates needs labelWithoutSelector; set both, or neither")
	}
	return addPairs(pairs, b.substituteAll(settings.CommonLabels), settings.ForceCommonLabels, "forceCommonLabels")
}

func addPairs(to *map[string]string, pairs map[string]string, force bool, forceField string) error {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		if _, exists := (*to)[key]; exists && !force {
			return diag.Errorf("both the Application and its kustomization set %s, and Argo CD refuses that; remove one, or set kustomize.%s", key, forceField)
		}
		if *to == nil {
			*to = map[string]string{}
		}
		(*to)[key] = pairs[key]
	}
	return nil
}
