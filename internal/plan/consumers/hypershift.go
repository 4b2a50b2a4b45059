package consumers

import (
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// addHyperShiftUses handles a NodePool or HostedCluster that names an edited ConfigMap or Secret. It records on the edit
// whether HyperShift rolls the new data out to machines.
func addHyperShiftUses(p *match.Pair, edited configLookup) {
	for _, rule := range controllers.Of(p.ID.GroupKind).Rules {
		if rule.Reads == nil {
			continue
		}
		for _, name := range rule.Reads.Names(p.After.Object.Node()) {
			for _, target := range edited(rule.Reads.Kind, name) {
				target.used = true
				switch config := target.Pair; {
				case rule.Reads.Key == "":
					target.Note("HyperShift replaces no machines for new content here; it does for a new name")
				case p.Stays() && target.keys[rule.Reads.Key] && rule.Reads.Differs(config.Before.Object.Node(), target.Applied.Node()):
					target.Rolls = append(target.Rolls, p)
					target.Outcomes = append(target.Outcomes, controllers.Outcome{Rule: &rule, Changed: changesToKey(target.Decisive(), rule.Reads.Key)})
				}
			}
		}
	}
}

func changesToKey(changed []fields.Change, key string) []fields.Change {
	return fields.Where(changed, func(c fields.Change) bool { return c.Key() == key })
}
