package flux

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
)

// values holds what a HelmRelease's spec.valuesFrom and spec.values give its chart. Each string or number from a Secret is
// replaced by a placeholder from [standIn].
type values struct {
	Layers []helm.Values
	// Omitted has a message for each entry of valuesFrom that cannot be read and is left out.
	Omitted []string
	// IsPartial is set if some values are missing or are placeholders. If the chart then fails to render, the fault may not
	// be the user's.
	IsPartial bool
	// Fault says why Flux would refuse the values.
	Fault *diag.Diagnostic

	at manifest.Position
}

func (o *owner) values() values {
	v := values{at: o.position("valuesFrom")}
	inline := helm.Values{Tree: o.spec.Get("values")}
	if inline.Tree.Kind() != manifest.Map {
		inline.Tree = manifest.NewMap()
	}
	var winners []helm.Values
	for _, ref := range o.spec.Get("valuesFrom").Items() {
		source, key, target := o.dataSourceOf(ref), cmp.Or(ref.Get("valuesKey").Text(), "values.yaml"), ref.Get("targetPath").Text()
		text, isKnown := v.read(source, key)
		switch {
		case target == "" && isKnown:
			v.addTree(source, key, text)
		case target != "" && (isKnown || !source.optional):
			layer := assignment(target, text, ref.Get("literal").IsTrue())
			if !isKnown {
				layer, v.IsPartial = helm.Values{SetString: target + "=${" + notInName.ReplaceAllString(source.id.Name+"_"+key, "_") + "}"}, true
			} else if source.isSecret() && !isSwitch(text) {
				layer, v.IsPartial = helm.Values{SetString: target + "=" + standIn(key, text)}, true
			}
			if v.beatsInline(target) {
				winners = append(winners, layer)
			}
			v.Layers = append(v.Layers, inline, layer)
		}
	}
	v.Layers = slices.Concat(v.Layers, []helm.Values{inline}, winners)
	v.IsPartial = v.IsPartial || slices.ContainsFunc(v.Layers, func(l helm.Values) bool {
		return deploy.HasVariable(l.Set+l.SetString) || l.Tree != nil && deploy.HasVariable(string(l.Tree.JSON()))
	})
	return v
}

// read returns the text under a key of a ConfigMap or Secret. If the text is not known, read records the reason in v,
// unless the key is only missing from an optional source.
func (v *values) read(source dataSource, key string) (text string, isKnown bool) {
	text, h, hasKey := source.get(key)
	switch {
	case len(source.providers) == 0:
		v.Omitted = append(v.Omitted, fmt.Sprintf("the values in %s are left out, as it is not in Git; only the cluster would tell them", source.id))
	case h.Doubt != "":
		v.Omitted = append(v.Omitted, fmt.Sprintf("the values under %s (digest %s) are left out, as %s; only the cluster would tell them", key, h.Digest, h.Doubt))
	case h.Digest != "":
		v.Omitted = append(v.Omitted, fmt.Sprintf("SOPS hides the values under %s in %s (ciphertext %s); only the key would tell them", key, source.id, h.Digest))
	case hasKey:
		return text, true
	case source.optional:
		return "", false
	default:
		v.Fault = diag.ErrorAt(diag.Position{}, "%s has no key %s; correct valuesKey, or set optional", source.id, key)
	}
	v.IsPartial = true
	return "", false
}

func (v *values) addTree(source dataSource, key, text string) {
	trees, err := mapsIn("", []byte(text))
	if err != nil {
		v.Fault = diag.ErrorAt(diag.Position{}, "the key %s of %s is not a YAML map of values; correct it, or set targetPath", key, source.id)
		return
	}
	for _, tree := range trees {
		if source.isSecret() {
			tree = withStandIns(key, tree)
		}
		v.Layers = append(v.Layers, helm.Values{Tree: tree})
	}
}

// withStandIns replaces the strings and numbers in a Secret's values with placeholders from [standIn]. Booleans stay, since
// they decide which objects the chart renders.
func withStandIns(key string, value *manifest.Node) *manifest.Node {
	switch value.Kind() {
	case manifest.Map:
		var entries []manifest.Entry
		for key, child := range value.Entries() {
			entries = append(entries, manifest.Entry{Key: key, Value: withStandIns(key, child)})
		}
		return manifest.NewMap(entries...)
	case manifest.List:
		var items []*manifest.Node
		for _, item := range value.Items() {
			items = append(items, withStandIns(key, item))
		}
		return manifest.NewList(items...)
	case manifest.String, manifest.Number:
		if value.Text() != "" {
			return manifest.NewString(standIn(key, value.Text()))
		}
	case manifest.Null, manifest.Bool:
	}
	return value
}

// isSwitch reports whether a Secret's value for a targetPath is a boolean, null or empty. Such a value is not replaced by a
// placeholder. It decides which objects the chart renders, and a template would take any placeholder for true.
func isSwitch(text string) bool {
	return slices.Contains([]string{"true", "false", "null", ""}, strings.ToLower(text))
}

// assignment returns the Helm values that set targetPath to a text. As with helm --set, an unquoted text may be read as a
// number or a list.
func assignment(target, text string, isLiteral bool) helm.Values {
	isQuotedBy := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }
	switch {
	case isLiteral:
		return helm.Literal(target, text)
	case isQuotedBy("'") || isQuotedBy(`"`):
		return helm.Values{SetString: target + "=" + strings.Trim(text, `'"`)}
	}
	return helm.Values{Set: target + "=" + text}
}

// beatsInline reports whether a value that valuesFrom sets at a targetPath wins over spec.values. For example, with no
// earlier source, the targetPath image.tag wins, and the top-level targetPath replicas loses.
//
// Flux merges spec.values twice: before it sets the targetPath, and again at the end. The second merge normally undoes the
// assignment. But the result of the first merge shares memory with spec.values: every list, and each nested map that no
// earlier source has. An assignment inside such a list or map therefore changes spec.values too, and survives.
func (v *values) beatsInline(target string) bool {
	keys := strings.Split(strings.ReplaceAll(target, `\.`, "\x00"), ".")
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(key, "\x00", ".")
	}
	parent := keys[:len(keys)-1]
	return strings.Contains(target, "[") ||
		len(parent) > 0 && !slices.ContainsFunc(v.Layers, func(l helm.Values) bool { return l.Tree.Get(parent...).Kind() == manifest.Map })
}

func (v values) report(tools deploy.Tools) {
	for _, reason := range v.Omitted {
		tools.Omit(diag.UnavailableAt(v.at, "%s", reason))
	}
}
