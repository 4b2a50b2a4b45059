package exposure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
)

// entry is one way for traffic to come in, such as a host and path of an Ingress.
type entry struct {
	// via is the ingress class, Gateway or router through which the traffic comes.
	// section narrows via to one listener, port or Traefik entry point. It is "" for all of them.
	via, section string
	// host is "" for any host.
	// path is a prefix, unless exact is set.
	host, path string
	exact      bool
	// oneLabel is set if the * of a wildcard host stands for a single DNS label, as in an Ingress. The host *.example.com
	// then matches a.example.com, but not a.b.example.com.
	oneLabel bool
	// conditions are the other tests that a request must pass, such as one for each header. An entry with an extra condition
	// lets less traffic in.
	conditions []string
	// namespaces is the selector by which a Gateway's listener admits routes, or nil if it has none.
	namespaces *manifest.Node
}

func (e entry) covers(narrow entry) bool {
	isAnyOr := func(a, b string) bool { return a == "" || a == b }
	folder := strings.TrimSuffix(strings.TrimSuffix(e.path, "*"), "/") + "/"
	dropsCondition := slices.ContainsFunc(e.conditions, func(condition string) bool { return !slices.Contains(narrow.conditions, condition) })
	return e.via == narrow.via && isAnyOr(e.section, narrow.section) && !dropsCondition && coversSelector(e.namespaces, narrow.namespaces) &&
		(isAnyOr(e.host, narrow.host) || e.wildcardMatches(narrow.host)) &&
		(e.path == narrow.path && (narrow.exact || !e.exact) || !e.exact && strings.HasPrefix(narrow.path+"/", folder))
}

// wildcardMatches reports whether the entry's host is a wildcard that matches the given host.
func (e entry) wildcardMatches(host string) bool {
	domain, isWildcard := strings.CutPrefix(e.host, "*")
	labels, isInDomain := strings.CutSuffix(host, domain)
	return isWildcard && isInDomain && (!e.oneLabel || !strings.Contains(labels, "."))
}

func (e entry) gate() string {
	if e.section == "" {
		return e.via
	}
	return e.via + " (" + e.section + ")"
}

// newEntries returns a note for each class or Gateway that serves an address which it did not serve before.
func newEntries(before, after []entry) (notes []string) {
	byGate := map[string][]string{}
	for _, e := range uncovered(before, after, entry.covers) {
		address := cmp.Or(e.host, "any host")
		if e.path != "" && e.path != "/" {
			address = cmp.Or(e.host, "*") + "/" + strings.TrimPrefix(e.path, "/")
		}
		byGate[e.gate()] = append(byGate[e.gate()], address)
	}
	var left []string
	for _, e := range uncovered(after, before, func(a, b entry) bool { return a.gate() == b.gate() }) {
		left = append(left, e.gate())
	}
	// If the same addresses only move to another class or Gateway, the note names no host. A report can then group all the
	// objects that make the same move.
	isSameAddress := func(wide, narrow entry) bool {
		wide.via, wide.section = narrow.via, narrow.section
		return wide.covers(narrow)
	}
	if len(left) > 0 && len(byGate) > 0 && len(uncovered(before, after, isSameAddress)) == 0 {
		return []string{"it moves from " + phrase.ListSome(left) + " to " + phrase.ListSome(slices.Collect(maps.Keys(byGate))) + ", which other clients may reach"}
	}
	for _, gate := range slices.Sorted(maps.Keys(byGate)) {
		note := "it opens " + phrase.ListSome(byGate[gate]) + " through " + gate
		if len(left) > 0 {
			note += ", and leaves " + phrase.ListSome(left)
		}
		notes = append(notes, note)
	}
	return notes
}
