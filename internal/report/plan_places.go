package report

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
)

// inlinePlaces is the most names of clusters or units that go on the same line as an object's name.
const inlinePlaces = 3

// places lists where a [plan.Entry] makes its change. A place is a cluster or a [plan.Unit], such as one overlay.
type places struct {
	names []string
	// areClusters is set if every place is a named cluster.
	areClusters bool
	// repeatsCluster is set if several places are units of one cluster, so that there are fewer clusters than names.
	repeatsCluster bool
}

func placesOf(entry plan.Entry) places {
	p := places{areClusters: entry[0].Cluster != ""}
	inCluster := map[string]int{}
	for _, c := range entry {
		inCluster[c.Cluster]++
		p.repeatsCluster = p.repeatsCluster || inCluster[c.Cluster] > 1
	}
	for _, c := range entry {
		switch {
		case c.Cluster == "" && c.Unit == "" && len(entry) == 1:
		case c.Cluster == "":
			p.names, p.areClusters = append(p.names, c.Pair.Latest().Unit), false
		case c.Unit != "" && (len(entry) == 1 || inCluster[c.Cluster] > 1):
			p.names = append(p.names, c.Cluster+" in "+c.Unit)
		default:
			p.names = append(p.names, c.Cluster)
		}
	}
	p.names = slices.Compact(p.names)
	return p
}

// phrase returns the words to put after an object's name: "on east, west", or "on 40 clusters" if the names need a line of their own.
func (p places) phrase() string {
	switch isLong := len(p.names) > inlinePlaces; {
	case len(p.names) == 0:
		return ""
	case isLong && p.areClusters && !p.repeatsCluster:
		return "on " + phrase.Count(len(p.names), "cluster")
	case isLong:
		return "in " + phrase.Count(len(p.names), "unit")
	case p.areClusters:
		return "on " + strings.Join(p.names, ", ")
	default:
		return "in " + strings.Join(p.names, ", ")
	}
}

// list returns up to limit names, for a line of their own. It returns "" if there are at most inlinePlaces names, since
// [places.phrase] then puts them all beside the object's name.
func (p places) list(limit int, quote func(string) string) string {
	if len(p.names) <= inlinePlaces {
		return ""
	}
	return phrase.ListUpTo(p.names, limit, quote)
}

func entryName(entry plan.Entry) string {
	return joinWords(" ", entry[0].ID.String(), placesOf(entry).phrase())
}

// wasAt returns "was at" for a removed object, whose file and line are those from before the change. It
// returns "" for any other entry.
func wasAt(entry plan.Entry) string {
	if c := entry[0]; c.Pair.After.Object == nil && c.Position.File != "" {
		return "was at"
	}
	return ""
}

// elsewhere returns the text to put after the position of an entry's first change, such as " and 2 more places".
// It is "" if all the entry's changes are at that position.
func elsewhere(entry plan.Entry) string {
	positions := map[string]bool{}
	for _, c := range entry {
		positions[c.Position.String()] = true
	}
	if len(positions) == 1 {
		return ""
	}
	return " and " + phrase.Count(len(positions)-1, "more place")
}
