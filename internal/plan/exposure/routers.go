package exposure

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

const gatewayAPI = "gateway.networking.k8s.io"

// routers has, for each kind that routes traffic, the function that lists an object's entries.
var routers = map[manifest.GroupKind]func(object *manifest.Node, namespace string) []entry{
	{Group: "networking.k8s.io", Kind: "Ingress"}:           ingressEntries,
	{Group: gatewayAPI, Kind: "Gateway"}:                    gatewayEntries,
	{Group: gatewayAPI, Kind: "HTTPRoute"}:                  routeEntries,
	{Group: gatewayAPI, Kind: "GRPCRoute"}:                  routeEntries,
	{Group: gatewayAPI, Kind: "TLSRoute"}:                   routeEntries,
	{Group: gatewayAPI, Kind: "TCPRoute"}:                   routeEntries,
	{Group: gatewayAPI, Kind: "UDPRoute"}:                   routeEntries,
	{Group: "route.openshift.io", Kind: "Route"}:            openShiftEntries,
	{Group: "traefik.io", Kind: "IngressRoute"}:             traefikEntries,
	{Group: "traefik.io", Kind: "IngressRouteTCP"}:          traefikEntries,
	{Group: "traefik.containo.us", Kind: "IngressRoute"}:    traefikEntries,
	{Group: "traefik.containo.us", Kind: "IngressRouteTCP"}: traefikEntries,
	{Group: "networking.istio.io", Kind: "VirtualService"}:  istioEntries,
}

func ingressEntries(ingress *manifest.Node, _ string) (entries []entry) {
	spec, via := ingress.Get("spec"), "the default class"
	if class := cmp.Or(ingress.Annotation("kubernetes.io/ingress.class"), spec.Get("ingressClassName").Text()); class != "" {
		via = "the class " + class
	}
	if spec.Get("defaultBackend") != nil && spec.Get("rules").Len() == 0 {
		return []entry{{via: via}}
	}
	for _, rule := range spec.Get("rules").Items() {
		e := entry{via: via, host: rule.Get("host").Text(), oneLabel: true}
		if spec.Get("defaultBackend") != nil {
			entries = append(entries, e)
		}
		for _, path := range rule.Get("http", "paths").Items() {
			e.path, e.exact = path.Get("path").Text(), path.Get("pathType").Text() == "Exact"
			entries = append(entries, e)
		}
	}
	return entries
}

func gatewayEntries(gateway *manifest.Node, _ string) (entries []entry) {
	spec := gateway.Get("spec")
	for _, listener := range spec.Get("listeners").Items() {
		e := entry{via: "the class " + spec.Get("gatewayClassName").Text(), section: "port " + listener.Get("port").Text(), host: listener.Get("hostname").Text()}
		// Any namespace that may attach a route can publish through the listener, so allowing more namespaces is an
		// exposure.
		switch allowed := listener.Get("allowedRoutes", "namespaces"); allowed.Get("from").Text() {
		case "All":
		case "Selector":
			e.namespaces = allowed.Get("selector")
		default:
			e.conditions = []string{"routes from the Gateway's own namespace"}
		}
		entries = append(entries, e)
	}
	return entries
}

func routeEntries(route *manifest.Node, namespace string) (entries []entry) {
	spec := route.Get("spec")
	matches := routeMatches(spec.Get("rules"))
	for _, parent := range spec.Get("parentRefs").Items() {
		kind, name := cmp.Or(parent.Get("kind").Text(), "Gateway"), parent.Get("name").Text()
		// A route whose parent is a Service belongs to a service mesh, and its traffic stays inside the cluster.
		if kind == "Service" {
			continue
		}
		if other := parent.Get("namespace").Text(); other != "" && other != namespace {
			name = other + "/" + name
		}
		for _, host := range itemsOf(spec.Get("hostnames")) {
			for _, e := range matches {
				e.via, e.section, e.host = kind+" "+name, cmp.Or(parent.Get("sectionName"), parent.Get("port")).Text(), host.Text()
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// routeMatches returns an entry for each match in a route's rules. It leaves out the rules that have no backend, such as
// redirects.
func routeMatches(rules *manifest.Node) (entries []entry) {
	for _, rule := range rules.Items() {
		if rule.Get("backendRefs").Len() == 0 {
			continue
		}
		for _, match := range itemsOf(rule.Get("matches")) {
			entries = append(entries, entry{
				path: match.Get("path", "value").Text(), exact: cmp.Or(match.Get("path", "type").Text(), "PathPrefix") != "PathPrefix",
				conditions: conditionsOf(match),
			})
		}
	}
	return entries
}

func openShiftEntries(route *manifest.Node, _ string) []entry {
	spec := route.Get("spec")
	if spec == nil {
		return nil
	}
	e := entry{via: "OpenShift's router", host: cmp.Or(spec.Get("host").Text(), spec.Get("subdomain").Text(), "a generated host"), path: spec.Get("path").Text()}
	entries := []entry{e}
	if spec.Get("wildcardPolicy").Text() == "Subdomain" {
		entries = append(entries, entry{via: e.via, host: "every host beside " + e.host, path: e.path})
	}
	if spec.Get("tls") == nil || spec.Get("tls", "insecureEdgeTerminationPolicy").Text() == "Allow" {
		return entries
	}
	for i := range entries {
		entries[i].section = "HTTPS"
	}
	return entries
}

func traefikEntries(route *manifest.Node, _ string) (entries []entry) {
	for _, point := range itemsOf(route.Get("spec", "entryPoints")) {
		for _, rule := range route.Get("spec", "routes").Items() {
			entries = append(entries, entry{via: "Traefik", section: point.Text(), host: rule.Get("match").Text()})
		}
	}
	return entries
}

func istioEntries(service *manifest.Node, _ string) (entries []entry) {
	for _, gateway := range service.Get("spec", "gateways").Items() {
		for _, host := range service.Get("spec", "hosts").Items() {
			entries = append(entries, entry{via: "Gateway " + gateway.Text(), host: host.Text()})
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.via == "Gateway mesh" })
}

// conditionsOf returns a text for each test in a route's match, other than its path.
func conditionsOf(match *manifest.Node) (conditions []string) {
	if method := match.Get("method"); method.Kind() != manifest.Null {
		conditions = append(conditions, "method "+string(method.CanonicalJSON()))
	}
	for _, key := range []string{"headers", "queryParams"} {
		for _, test := range match.Get(key).Items() {
			conditions = append(conditions, key+" "+string(test.CanonicalJSON()))
		}
	}
	return conditions
}
