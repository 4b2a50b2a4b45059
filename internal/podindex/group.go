package podindex

import (
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// group holds the label maps of the pod templates in one namespace whose controllers add the same label keys.
type group struct {
	pods    []*manifest.Node
	byLabel map[kinds.Label][]*manifest.Node
	byKey   map[string][]*manifest.Node
	// added holds the label keys whose values are not known, usually because a controller sets them. An entry that ends in
	// "/" stands for every key with that prefix.
	added   []string
	answers sync.Map // This caches the result of mayMatch by the selector's signature.
}

// prefixOf returns "example.com/" for the key example.com/team, and "" for a key with no slash.
func prefixOf(key string) string { return key[:strings.IndexByte(key, '/')+1] }

func newGroup(added []string) *group {
	return &group{byLabel: map[kinds.Label][]*manifest.Node{}, byKey: map[string][]*manifest.Node{}, added: added}
}

func (g *group) add(labels *manifest.Node) {
	g.pods = append(g.pods, labels)
	for key, value := range labels.Entries() {
		g.byKey[key] = append(g.byKey[key], labels)
		label := kinds.Label{Key: key, Value: value.Text()}
		g.byLabel[label] = append(g.byLabel[label], labels)
	}
}

// withoutAdded leaves out the requirements on labels that controllers or admission add. Their values are not known, so any pod may meet them.
func (g *group) withoutAdded(requirements []kinds.Requirement) []kinds.Requirement {
	return slices.DeleteFunc(slices.Clone(requirements), func(r kinds.Requirement) bool {
		prefix := prefixOf(r.Key)
		return slices.Contains(g.added, r.Key) || slices.Contains(g.added, prefix) || isInjected(prefix)
	})
}

func (g *group) mayMatch(requirements []kinds.Requirement) bool {
	requirements = g.withoutAdded(requirements)
	signature := kinds.Signature(requirements)
	if answer, found := g.answers.Load(signature); found {
		return answer.(bool)
	}
	matches := slices.ContainsFunc(g.candidates(requirements), func(pods []*manifest.Node) bool {
		return slices.ContainsFunc(pods, func(labels *manifest.Node) bool { return kinds.MatchesAll(requirements, labels) })
	})
	g.answers.Store(signature, matches)
	return matches
}

// candidates narrows down the pods that need to be tested. It picks the In or Exists requirement that the fewest pods meet,
// and returns those pods. It returns none if a requirement excludes every pod.
func (g *group) candidates(requirements []kinds.Requirement) [][]*manifest.Node {
	best, fewest := [][]*manifest.Node{g.pods}, len(g.pods)
	for _, r := range requirements {
		lists, count := g.namedBy(r)
		if r.Operator == kinds.NotIn || r.Operator == kinds.DoesNotExist {
			if count == len(g.pods) {
				return nil
			}
		} else if count < fewest {
			best, fewest = lists, count
		}
	}
	return best
}

// namedBy returns the pods that have a requirement's key, with one of its values if it lists any.
func (g *group) namedBy(r kinds.Requirement) (lists [][]*manifest.Node, count int) {
	if r.Operator == kinds.Exists || r.Operator == kinds.DoesNotExist {
		return [][]*manifest.Node{g.byKey[r.Key]}, len(g.byKey[r.Key])
	}
	seen := map[kinds.Label]bool{}
	for _, value := range r.Values {
		if l := (kinds.Label{Key: r.Key, Value: value.Node().Text()}); !seen[l] {
			seen[l], lists, count = true, append(lists, g.byLabel[l]), count+len(g.byLabel[l])
		}
	}
	return lists, count
}
