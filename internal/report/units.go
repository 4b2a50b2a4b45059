package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kascade/kascade/internal/inventory"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/redact"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/terminal"
)

// Units is the outcome of kascade units. A unit is a set of objects that are applied together, such as one overlay or chart.
type Units struct {
	*inventory.Inventory
	Style terminal.Style
	// Verbose makes the text format list every file that is left out, and repeat an assumption under each unit that has it.
	Verbose bool
}

// UnitsFormats are the formats of kascade units.
var UnitsFormats = Formats[Units]{
	"text": {unitsText, terminal.Text},
	"json": {unitsJSON, terminal.JSON},
}

// Write writes the list in one of [UnitsFormats].
func (u Units) Write(w io.Writer, format string) error {
	return UnitsFormats.write(w, format, u, u.Style)
}

func unitsText(w io.Writer, u Units) error {
	said := map[string]bool{}
	var write func(units []*inventory.Unit, indent, cluster string)
	write = func(units []*inventory.Unit, indent, cluster string) {
		for _, unit := range units {
			fmt.Fprintf(w, "%s%s  %s\n", indent, terminal.Escape(unit.Name), u.Style.Dim(terminal.Escape(detailsOf(unit, cluster))))
			note := func(label, text string) { fmt.Fprintf(w, "%s  %s %s\n", indent, label, terminal.Escape(text)) }
			for _, assumption := range unit.Assumptions {
				if !said[assumption] || u.Verbose {
					said[assumption] = true
					note(u.Style.Cyan("assumed:"), assumption)
				}
			}
			if unit.Problem != "" {
				note(u.Style.Yellow("left out:"), unit.Problem)
			}
			for _, part := range unit.Omitted {
				note(u.Style.Yellow("in part:"), part.Error())
			}
			write(unit.Units, indent+"  ", unit.Cluster)
		}
	}
	write(u.Units, "", "")
	messages.Printer{Style: u.Style, Verbose: u.Verbose}.WriteNotes(w, u.Skipped)
	return nil
}

// detailsOf returns the text in brackets after a unit's name. It names the unit's cluster only if that differs
// from the cluster of the unit that deploys this one.
func detailsOf(unit *inventory.Unit, parentsCluster string) string {
	details := []string{unit.Kind}
	if unit.Source != "" {
		details[0] = unit.Source
	}
	if unit.Cluster != parentsCluster {
		details = append(details, "cluster "+unit.Cluster)
	}
	if unit.Objects != nil && unit.Problem == "" {
		details = append(details, phrase.Count(len(unit.Objects), "object"))
	}
	return "(" + strings.Join(details, ", ") + ")"
}

type jsonUnit struct {
	Name        string           `json:"name"`
	Kind        string           `json:"kind"`
	Cluster     string           `json:"cluster"`
	Namespace   string           `json:"namespace"`
	File        string           `json:"file"`
	Source      string           `json:"source"`
	Assumptions []string         `json:"assumptions"`
	Problem     string           `json:"problem"`
	Omitted     []jsonSkipped    `json:"omitted"`
	Owner       *manifest.Node   `json:"owner,omitempty"`
	Objects     []*manifest.Node `json:"objects,omitzero"`
	Units       []jsonUnit       `json:"units"`
}

func unitsJSON(w io.Writer, u Units) error {
	return encodeIndented(w, struct {
		Units   []jsonUnit    `json:"units"`
		Skipped []jsonSkipped `json:"skipped"`
	}{unitsToJSON(u.Units), skippedToJSON(u.Skipped)})
}

func unitsToJSON(units []*inventory.Unit) []jsonUnit {
	all := make([]jsonUnit, len(units))
	for i, unit := range units {
		all[i] = jsonUnit{
			Name: unit.Name, Kind: unit.Kind, Cluster: unit.Cluster, Namespace: unit.Namespace, File: unit.At.File, Source: unit.Source,
			Assumptions: append([]string{}, unit.Assumptions...), Problem: unit.Problem, Omitted: []jsonSkipped{}, Units: unitsToJSON(unit.Units),
		}
		for _, part := range unit.Omitted {
			all[i].Omitted = append(all[i].Omitted, jsonSkipped{part.File, part.Text()})
		}
		if unit.Owner != nil {
			all[i].Owner = redact.Object(unit.Owner)
		}
		if unit.Objects != nil {
			all[i].Objects = []*manifest.Node{}
		}
		for _, object := range unit.Objects {
			all[i].Objects = append(all[i].Objects, redact.Object(object))
		}
	}
	return all
}
