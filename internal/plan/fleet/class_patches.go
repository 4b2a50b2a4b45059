package fleet

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// patchesMachines reports whether the class is sure to patch any of the given variables into the machines of a [role]. A
// patch with enabledIf may be switched off, so it counts only if enabledIf tests one of the variables.
func (c *clusterClass) patchesMachines(machines role, variables []string) bool {
	if c == nil || len(variables) == 0 {
		return false
	}
	for _, patch := range c.patches.Items() {
		condition := patch.Get("enabledIf").Text()
		if condition != "" && !mentions(condition, variables) {
			continue
		}
		for _, definition := range patch.Get("definitions").Items() {
			if c.selects(definition.Get("selector"), machines) && writesMachines(definition, variables) {
				return true
			}
		}
	}
	return false
}

// writesMachines reports whether a patch writes one of the variables to a part of a template whose change replaces machines.
func writesMachines(definition *manifest.Node, variables []string) bool {
	part := "/spec/template/spec"
	if strings.HasSuffix(definition.Get("selector", "kind").Text(), "ControlPlaneTemplate") {
		part += "/kubeadmConfigSpec"
	}
	for _, patch := range definition.Get("jsonPatches").Items() {
		target, from := patch.Get("path").Text(), patch.Get("valueFrom")
		if strings.HasPrefix(target, part) && !strings.HasPrefix(target, part+"/clusterConfiguration/dns") &&
			mentions("."+from.Get("variable").Text()+" "+from.Get("template").Text(), variables) {
			return true
		}
	}
	return false
}

// variableUse matches a variable in a Go template. In .network.cidr, it captures "network".
var variableUse = regexp.MustCompile(`(?:^|[^\w)\]])\.(\w+)`)

func mentions(template string, variables []string) bool {
	return slices.ContainsFunc(variableUse.FindAllStringSubmatch(template, -1), func(use []string) bool { return slices.Contains(variables, use[1]) })
}

// selects reports whether a patch's selector picks a template of a role.
func (c *clusterClass) selects(selector *manifest.Node, machines role) bool {
	if !slices.ContainsFunc(c.templates[machines], func(t machineTemplate) bool { return t.id.Kind == selector.Get("kind").Text() }) {
		return false
	}
	resources := selector.Get("matchResources")
	if machines == controlPlane {
		return resources.Get("controlPlane").IsTrue()
	}
	for _, pattern := range resources.Get(strings.TrimSuffix(machines.list, "s")+"Class", "names").Items() {
		if matches, _ := path.Match(pattern.Text(), machines.name); matches {
			return true
		}
	}
	return false
}
