package kinds_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/kinds"
)

//go:generate env KASCADE_UPDATE=1 go test -count=1 -run TestTheReferenceIsCurrent .

func TestTheReferenceIsCurrent(t *testing.T) {
	golden.ComparePage(t, "kinds.md", "internal/kinds",
		section("Kinds with templates", "Labels go to | An edit | Checked against", describeTemplates)+
			section("Kinds that only select", "Selectors", describeSelectors)+
			section("Kinds that generate config", "Makes", describeGenerators)+
			section("Kinds that install other manifests", "Their namespace", describeInstaller))
}

// section returns a table with a line for each row that has a description.
func section(title, columns string, describe func(kinds.Row) string) string {
	text := fmt.Sprintf("\n## %s\n\n| Group | Kind | %s |\n|---|---|---|%s\n", title, columns, strings.Repeat("---|", strings.Count(columns, "|")))
	rows := kinds.BuiltIn()
	slices.SortFunc(rows, func(a, b kinds.Row) int {
		return cmp.Or(cmp.Compare(a.Kind.Group, b.Kind.Group), cmp.Compare(a.Kind.Kind, b.Kind.Kind))
	})
	for _, row := range rows {
		if cells := describe(row); cells != "" {
			text += fmt.Sprintf("| %s | %s | %s |\n", cmp.Or(row.Kind.Group, "core"), row.Kind.Kind, cells)
		}
	}
	return text
}

func describeTemplates(row kinds.Row) string {
	if len(row.Templates) == 0 && !row.Workload {
		return ""
	}
	var paths []string
	for _, place := range row.Templates {
		if place.Access == kinds.Writable && place.Labels != "" {
			paths = append(paths, strings.Trim(place.Path+"."+place.Metadata, "."))
		}
	}
	labels := golden.CodeList(slices.Compact(paths))
	if labels == "" && row.Workload {
		labels = "The object only"
	}
	onEdit := map[kinds.OnEdit]string{
		kinds.RestartsPods: "Restarts the pods", kinds.NextPod: "Reaches new pods", kinds.NextJob: "Reaches the next run",
		kinds.NextBoot: "Waits for the next boot", kinds.Refuses: "Is refused",
	}[row.OnEdit]
	if len(row.Holds) > 0 {
		onEdit += ", with exceptions"
	}
	source := ""
	if s := row.Source; s.File != "" {
		source = fmt.Sprintf("[%s %s](https://github.com/%[1]s/blob/%[2]s/%s)", s.Repository, s.Version, s.File)
	}
	return labels + " | " + onEdit + " | " + source
}

func describeSelectors(row kinds.Row) string {
	var paths []string
	for _, place := range row.Selectors {
		if len(row.Templates) == 0 {
			paths = append(paths, place.Path)
		}
	}
	return golden.CodeList(slices.Compact(paths))
}

func describeGenerators(row kinds.Row) string {
	var names []string
	for _, generator := range row.Generates {
		names = append(names, generator.Kind.Kind)
	}
	return strings.Join(slices.Compact(names), ", ")
}

func describeInstaller(row kinds.Row) string {
	if row.Installs == nil {
		return ""
	}
	fallback := map[bool]string{true: "the object's own", false: "any"}[row.Installs.Local]
	if row.Installs.Target == "" {
		return strings.ToUpper(fallback[:1]) + fallback[1:]
	}
	return "`" + row.Installs.Target + "`, or else " + fallback
}
