package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/terminal"
)

const unknownTitle = "kascade could not work out what these changes do"

// unknownEntry is one change whose consequences could not be worked out, with all the clusters that have it.
type unknownEntry struct {
	plan.Unknown
	clusters places
}

// foldUnknown groups the unknown changes by their reason. A change that several clusters have becomes one entry.
func foldUnknown(all []plan.Unknown) [][]*unknownEntry {
	var groups [][]*unknownEntry
	entries, byReason := map[plan.Unknown]*unknownEntry{}, map[string]int{}
	for _, u := range all {
		cluster := u.Cluster
		u.Cluster = ""
		if _, found := byReason[u.Reason]; !found {
			byReason[u.Reason], groups = len(groups), append(groups, nil)
		}
		if entries[u] == nil {
			entries[u] = &unknownEntry{u, places{areClusters: true}}
			groups[byReason[u.Reason]] = append(groups[byReason[u.Reason]], entries[u])
		}
		if cluster != "" {
			entries[u].clusters.names = append(entries[u].clusters.names, cluster)
		}
	}
	for _, entry := range entries {
		entry.clusters.names = slices.Compact(entry.clusters.names)
	}
	return groups
}

// subject returns the name and the file to show for an entry. An entry with no object is named after its file, and file is then "".
func (u *unknownEntry) subject() (name, file string) {
	if u.Resource == (manifest.ID{}) {
		return joinWords(" ", u.File, u.clusters.phrase()), ""
	}
	return joinWords(" ", u.Resource.String(), u.clusters.phrase()), u.File
}

// values returns the entry's old and new values, as in "1.4.2 → 2.0.0" or "now 2.0.0". It returns "" if the entry has neither.
func (u *unknownEntry) values(quote func(string) string) string {
	switch {
	case u.From == "" && u.To == "":
		return ""
	case u.From == "":
		return "now " + quote(u.To)
	case u.To == "":
		return "was " + quote(u.From)
	case u.From == u.To:
		return "at " + quote(u.To)
	default:
		return quote(u.From) + " → " + quote(u.To)
	}
}

func (t textPlan) unknown() {
	if len(t.Unknown) == 0 {
		return
	}
	t.line(0, t.Style.Bold(t.Style.Yellow("Unknown: "+unknownTitle)))
	for _, entries := range foldUnknown(t.Unknown) {
		for _, u := range entries {
			name, file := u.subject()
			text := joinWords(" ", t.Style.Yellow("unknown"), terminal.Escape(name), bracketed(u.values(t.limits.fit)))
			t.line(1, joinWords("  ", text, t.Style.Dim(terminal.Escape(file))))
			t.places(2, u.clusters)
		}
		t.line(2, t.Style.Cyan("reason:")+" "+terminal.Escape(entries[0].Reason))
	}
	t.line(0, "")
}

// writeMarkdownUnknown writes a warning box. It stops listing entries at a fixed size, to leave room for the rest of the comment.
func (p Plan) writeMarkdownUnknown(out io.Writer) {
	const room, mostClusters = 12_000, 10
	if len(p.Unknown) == 0 {
		return
	}
	var list strings.Builder
	omitted := 0
	for _, entries := range foldUnknown(p.Unknown) {
		for i, u := range entries {
			if list.Len() > room {
				omitted++
				continue
			}
			if i == 0 {
				fmt.Fprintf(&list, "> - Reason: %s\n", prose(u.Reason))
			}
			name, file := u.subject()
			line := joinWords(" ", codeSpan(name), bracketed(u.clusters.list(mostClusters, codeSpan)))
			if file != "" {
				line += " at " + codeSpan(file)
			}
			fmt.Fprintf(&list, ">   - %s\n", joinWords(": ", line, u.values(codeSpan)))
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&list, "> - and %s more; `--format text` lists them all\n", phrase.Number(omitted))
	}
	fmt.Fprintf(out, "> [!WARNING]\n> %s:\n%s\n", unknownTitle, list.String())
}
