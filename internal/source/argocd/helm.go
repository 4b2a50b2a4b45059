package argocd

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
)

// chart renders a chart. Inline values override the values files, and parameters override both.
func (b *build) chart(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	settings := cmp.Or(b.Helm, &api.Helm{})
	release := helm.Release{
		Dir: b.checkout.Dir, Name: cmp.Or(settings.ReleaseName, b.app.Name), Namespace: cmp.Or(settings.Namespace, b.app.Namespace),
		KubeVersion: cmp.Or(settings.KubeVersion, b.app.KubeVersion), APIVersions: settings.APIVersions,
		SkipCRDs: settings.SkipCrds, SkipSchema: settings.SkipSchemaValidation,
	}
	var faults []error
	for _, layers := range []func(*api.Helm) ([]helm.Values, error){b.valueFiles, inlineValues, b.parameters} {
		values, err := layers(settings)
		release.Values, faults = append(release.Values, values...), append(faults, err)
	}
	if err := cmp.Or(faults...); err != nil {
		tools.DependOnSubtree(b.checkout.Dir) // so that a change to the chart is still noticed
		return nil, err
	}
	return tools.Helm(ctx, b.checkout, release)
}

// inlineValues returns helm.valuesObject or, if that is not set, helm.values.
func inlineValues(settings *api.Helm) ([]helm.Values, error) {
	tree, ok := settings.ValuesObject, true
	if tree == nil {
		tree, ok = api.ParseYAML([]byte(settings.Values))
	}
	switch {
	case tree.Kind() == manifest.Map:
		return []helm.Values{{Tree: tree}}, nil
	case ok && tree.Kind() == manifest.Null:
		return nil, nil
	}
	return nil, diag.Errorf("the Application's Helm values are not a map in YAML; correct helm.values or helm.valuesObject")
}

// parameters returns the parameters in the order in which helm applies its flags: --set, --set-string, --set-file.
func (b *build) parameters(settings *api.Helm) ([]helm.Values, error) {
	var typed, texts []helm.Values
	for _, parameter := range settings.Parameters {
		if assignment := parameter.Name + "=" + escapeCommas(b.substitute(parameter.Value)); parameter.ForceString {
			texts = append(texts, helm.Values{SetString: assignment})
		} else {
			typed = append(typed, helm.Values{Set: assignment})
		}
	}
	for _, parameter := range settings.FileParameters {
		file, err := b.locate(parameter.Path)
		if err != nil {
			return nil, err
		}
		data, err := file.read()
		if err != nil {
			return nil, err
		}
		texts = append(texts, helm.Literal(parameter.Name, string(data)))
	}
	return append(typed, texts...), nil
}

var comma = regexp.MustCompile(`\\?,`)

// escapeCommas escapes the commas in a value, so that --set does not split it. A list such as {a,b} is left as it is.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return comma.ReplaceAllLiteralString(value, `\,`)
}
