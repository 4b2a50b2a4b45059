package outage

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/reference"
)

// checkTargetPorts finds the ports of a Service that its pods no longer have.
func (s *Surroundings) checkTargetPorts(c *change.Change, found *selection) {
	service, had, has := found.of, found.had, found.has
	if service.ID.GroupKind != kinds.Service {
		return
	}
	declares := func(sets []podSet, target reference.Port) bool {
		return slices.ContainsFunc(sets, func(pods podSet) bool { return slices.Contains(reference.PortsOf(pods.Template), target) })
	}
	// If an operator builds the pods, it adds containers and ports that the template does not show, so nothing can be
	// checked.
	if slices.ContainsFunc(has, func(pods podSet) bool { return !reference.ShowsAllPorts(pods.Template) }) {
		return
	}
	for _, port := range s.Live(service).Node().Get("spec", "ports").Items() {
		target, earlier := targetOf(port), targetOf(counterpart(port, service.Before.Object.Node().Get("spec", "ports")))
		isEdited := target != earlier
		if isEdited != (c.Pair == service) || !declares(had, earlier) || declares(has, target) || placeholder.IsInName(target.Name) {
			continue
		}
		if _, err := strconv.Atoi(target.Name); err == nil {
			c.Note(fmt.Sprintf("%s sends to port %s, which its pods do not declare; requests fail unless they listen there", service.Name(), target.Name))
			continue
		}
		harm := effect.Harm{
			Risk: effect.Outage, Affected: s.routesTo(service), Remedy: "give the targetPort and the container's port the same name and protocol",
			Cause: fmt.Sprintf("no pod has a %s port named %q, so port %s of %s has no endpoints left", target.Protocol, target.Name, port.Get("port").Text(), service.Name()),
		}
		if c.Pair != service {
			harm.Affected = append(harm.Affected, service.ID)
		}
		c.Raise(harm)
	}
}

func targetOf(port *manifest.Node) reference.Port {
	if target := port.Get("targetPort"); target.Text() != "" {
		return reference.PortOf(port, target)
	}
	return reference.PortOf(port, port.Get("port"))
}

// counterpart returns the earlier version of a Service's port, or nil. It matches by name first and by number second, since
// two protocols may share a number.
func counterpart(port, earlier *manifest.Node) *manifest.Node {
	for _, key := range []string{"name", "port"} {
		for _, old := range earlier.Items() {
			if old.Get(key).Text() == port.Get(key).Text() {
				return old
			}
		}
	}
	return nil
}
