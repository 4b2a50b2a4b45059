package syncpolicy

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Replacers holds the destination namespaces of the Argo CD Applications that have the sync option Replace=true. The key ""
// stands for an Application whose destination namespace is not known, because it is missing or is a placeholder such as
// ${NAMESPACE}.
type Replacers map[string]bool

// applicationSpecs has the path to an Application's spec, in each kind that has one.
var applicationSpecs = map[manifest.GroupKind][]string{
	kinds.ArgoApplication:    {"spec"},
	kinds.ArgoApplicationSet: {"spec", "template", "spec"},
}

// ReplacersAmong reads the Applications and ApplicationSets among some objects.
func ReplacersAmong(objects []*manifest.Object) Replacers {
	replacers := Replacers{}
	for _, object := range objects {
		keys, isApplication := applicationSpecs[object.GroupKind()]
		if !isApplication {
			continue
		}
		if slices.Contains(object.Node().Get(keys...).Get("syncPolicy", "syncOptions").Texts(), "Replace=true") {
			installer := kinds.Table{}.Of(object.GroupKind()).Installs
			replacers[installer.NamespaceOf(object, object.ID().Namespace)] = true
		}
	}
	return replacers
}

// LossOnEdit returns the tool that deletes and re-creates an object on every edit, and the data that is lost when it does.
// Both results are "" if no tool does that, or if the object holds no data.
func (r Replacers) LossOnEdit(object *manifest.Object, namespace string) (tool Tool, loss string) {
	if tool = r.of(object, namespace); tool != "" {
		if loss = kinds.LossOf(object); loss != "" {
			return tool, loss
		}
	}
	return "", ""
}

// of is like [ReplacedBy], and also takes Replace=true from an Application that may deploy the object.
// A KRM function cannot tell which folder an Application deploys, so the two are matched by the namespace in which the object lands.
func (r Replacers) of(object *manifest.Object, namespace string) Tool {
	if (r[namespace] || r[""] || namespace == "" && len(r) > 0) && HasSyncOption(object, "Force=true") {
		return ArgoCD
	}
	return ReplacedBy(object)
}
