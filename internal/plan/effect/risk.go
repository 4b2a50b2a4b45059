package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
)

// Risk is a kind of harm that may come with a change, whatever its effect.
type Risk string

// These are the risks that a change can have.
const (
	DataLoss  Risk = "data-loss"
	Outage    Risk = "outage"
	Privilege Risk = "privilege"
)

// Risks lists the risks, gravest first.
var Risks = []Risk{DataLoss, Outage, Privilege}

// Compare returns a negative number if r is graver than other, so that sorting puts the graver risk first.
func (r Risk) Compare(other Risk) int { return slices.Index(Risks, r) - slices.Index(Risks, other) }

// Words returns the risk's name for use in a sentence, such as "data loss".
func (r Risk) Words() string { return strings.ReplaceAll(string(r), "-", " ") }

// Harm is one reason why a change has a risk. Its texts are clauses with no capital and no full stop. They never name a
// cluster, so that a report can show the same harm on several clusters once.
type Harm struct {
	Risk Risk
	// Cause says in one line what goes wrong, and calls the changed object "it": "its selector matches no pod".
	Cause string
	// Affected are the objects that suffer, other than the changed one.
	Affected []manifest.ID
	// Remedy is an instruction that avoids the harm: "keep the old label until the Service has moved". It may be empty.
	Remedy string
	// Sweeping marks an RBAC grant of every right, or a grant to every user or pod. Reports list it before ordinary grants.
	Sweeping bool
}

// AffectedNames returns the names of the objects that suffer.
func (h Harm) AffectedNames() []string {
	names := make([]string, len(h.Affected))
	for i, id := range h.Affected {
		names[i] = id.String()
	}
	return names
}

// String returns the whole harm as one note.
func (h Harm) String() string {
	text := h.Risk.Words() + ": " + h.Cause
	if len(h.Affected) > 0 {
		text += "; this affects " + phrase.ListSome(h.AffectedNames())
	}
	if h.Remedy != "" {
		text += "; " + h.Remedy
	}
	return text
}

// AddHarm adds a harm to a list, and keeps the gravest first. If the list has a harm with the same risk and cause, the two
// are merged.
func AddHarm(harms []Harm, h Harm) []Harm {
	at := slices.IndexFunc(harms, func(known Harm) bool { return known.Risk == h.Risk && known.Cause == h.Cause })
	if at < 0 {
		at, harms = len(harms), append(harms, Harm{Risk: h.Risk, Cause: h.Cause, Remedy: h.Remedy, Sweeping: h.Sweeping})
	}
	harms[at].Affected = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(harms[at].Affected, h.Affected)), manifest.ID.Compare))
	slices.SortStableFunc(harms, func(a, b Harm) int { return cmp.Or(a.Risk.Compare(b.Risk), a.CompareReach(b)) })
	return harms
}

// CompareReach orders two harms so that one with Sweeping set comes first.
func (h Harm) CompareReach(other Harm) int {
	switch {
	case h.Sweeping == other.Sweeping:
		return 0
	case h.Sweeping:
		return -1
	default:
		return 1
	}
}
