package apply

import (
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Loss is a part of an edit that the server accepts but does not carry out. The plan reports it because the edit's author
// expects an effect.
type Loss struct {
	// Fields are the manifest's changes that the stored object does not show.
	Fields []fields.Change
	Note   string
	// Port names a port that a Service loses although both of its manifests have it, such as "TCP 443". It is "" otherwise.
	Port string
}

func (u *Update) findLosses() {
	r := u.request
	var unseen []fields.Change
	if len(u.Changed) == 0 {
		unseen = r.writtenChanges()
		markUnknownKeys(unseen, u.outcome.Dropped)
	}
	for _, p := range r.certain(u.outcome.Dropped) {
		u.Losses = append(u.Losses, Loss{Fields: around(p.Path, unseen), Note: Describe(p)})
	}
	if r.mode() != apiserver.ServerSide && !apiserver.IsCustom(r.After.GroupKind()) && (repeatsKeys(r.Before.Node()) || repeatsKeys(r.After.Node())) {
		u.findMixedItems(unseen)
	}
	if dropped := fields.Where(unseen, u.isDropped); len(u.Losses) == 0 && len(dropped) > 0 {
		u.Losses = []Loss{{Fields: dropped, Note: "the API server does not store this field; if the cluster's does, give its version with --kubernetes-version, or its CRDs with --crds"}}
	}
}

// isDropped reports whether the manifest gains a value that the server does not store. For example, the server drops a field
// whose feature gate is off.
func (u *Update) isDropped(c fields.Change) bool {
	switch {
	case !c.After.IsScalar() || slices.Contains([]string{"", "0", "false"}, c.After.Text()):
		return false
	case c.Under("stringData", "spec.volumeClaimTemplates"), u.request.After.GroupKind() == kinds.Service && c.Under("spec"):
		return false // The server stores these fields in another form, or chooses their values itself.
	default:
		return u.outcome.After.Follow(c.Path) == nil
	}
}

// mergeKeys has, by list name, the keys by which kubectl pairs the list's items. It covers only lists in which two items may
// validly have the same key. For example, a Service may have port 443 for both TCP and UDP.
var mergeKeys = map[string][]string{"ports": {"port", "containerPort"}, "env": {"name"}, "topologySpreadConstraints": {"topologyKey"}}

func repeatsKeys(node *manifest.Node) bool {
	for key, value := range node.Entries() {
		seen := map[string]bool{}
		for _, item := range value.Items() {
			for _, mergeKey := range mergeKeys[key] {
				id := item.Get(mergeKey).Text()
				if seen[id] {
					return true
				}
				seen[id] = id != ""
			}
			if repeatsKeys(item) {
				return true
			}
		}
		if repeatsKeys(value) {
			return true
		}
	}
	return false
}

// findMixedItems finds a list that client-side apply merges wrongly because two items have the same merge key. It compares
// the merged object with what the later manifest would give by itself.
func (u *Update) findMixedItems(unseen []fields.Change) {
	alone := u.request
	alone.Before = alone.After
	wanted := merge(alone).Before
	for _, c := range alone.diff(wanted, u.After, nil) {
		end := slices.IndexFunc(c.Path, func(step manifest.Segment) bool { return mergeKeys[step.Key] != nil })
		if end < 0 || c.Key() == "nodePort" || manifest.Equal(u.request.Before.Node().Follow(c.Path[:end+1]), u.request.After.Node().Follow(c.Path[:end+1])) {
			continue
		}
		list := c.Path[:end+1]
		u.Losses = append(u.Losses, Loss{
			Fields: around(list, unseen), Port: u.lostPort(wanted),
			Note: "client-side apply mixes up the items of " + list.String() + " that have the same number or name, " +
				"so the cluster does not get the list that the manifest has; apply it server-side, or replace it",
		})
		return
	}
}

func (u *Update) lostPort(wanted *manifest.Node) string {
	portsOf := func(service *manifest.Node) (ports []string) {
		for _, port := range service.Get("spec", "ports").Items() {
			ports = append(ports, port.Get("protocol").Text()+" "+port.Get("port").Text())
		}
		return ports
	}
	had, has := portsOf(u.Before), portsOf(u.After)
	for _, port := range portsOf(wanted) {
		if slices.Contains(had, port) && !slices.Contains(has, port) {
			return port
		}
	}
	return ""
}
