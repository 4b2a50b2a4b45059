package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
)

// scene is a test case with some objects in YAML flow style, in which <before|after> marks what differs. An object with no
// namespace lands in the namespace shop.
type scene struct {
	objects []string
	// want lists the changes in the plan's order, as the test's describer writes them.
	// note is text that a note or a harm must contain, or the constant silence.
	want, note string
}

// silence, as a scene's note, requires that the plan has changes but no note or harm.
const silence = "(nothing)"

// describer writes the part of a change that a test is about, or "" to leave the change out.
type describer func(*plan.Change) string

// describeAll describes the changes of a plan, in order.
func describeAll(p *plan.Plan, describe describer) (lines []string) {
	for _, c := range p.Changes {
		if text := describe(c); text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}

func checkScenes(t *testing.T, describe describer, scenes map[string]scene) {
	t.Helper()
	for name, s := range scenes {
		t.Run(name, func(t *testing.T) {
			p := planOf(t, strings.Join(s.objects, ""))
			assert.Equal(t, s.want, strings.Join(describeAll(p, describe), ", "), remarksOf(p))
			if s.note == silence {
				assert.NotEmpty(t, p.Changes)
				assert.Empty(t, remarksOf(p))
			} else {
				assert.Contains(t, remarksOf(p), s.note)
			}
		})
	}
}

// withRisks describes a change by its effect, name, cluster and risks, as in "delete disk on east [data-loss]".
func withRisks(c *plan.Change) string {
	line := string(c.Effect) + " " + c.ID.Name
	if c.Cluster != "" {
		line += " on " + c.Cluster
	}
	if c.Orphaned {
		line += " orphaned"
	}
	if c.Unapplied {
		line += " unapplied"
	}
	if len(c.Risks()) > 0 {
		line += fmt.Sprint(" ", c.Risks())
	}
	return line
}

// withCounts describes a change by its name, effect and count, as in "web restart 3".
func withCounts(c *plan.Change) string { return c.ID.Name + " " + effectOf(c) }

// onlyOutages writes "Deployment web" for a change with the risk outage, and leaves out the other changes. e2e/controllers
// checks such predictions against real controllers.
func onlyOutages(c *plan.Change) string {
	if slices.Contains(c.Risks(), effect.Outage) {
		return c.Pair.Name()
	}
	return ""
}

// remarksOf returns every note and harm of a plan, one to a line.
func remarksOf(p *plan.Plan) string {
	var remarks []string
	for _, c := range p.Changes {
		remarks = append(remarks, c.Remarks()...)
	}
	return strings.Join(remarks, "\n")
}

// planOf returns the plan for some YAML in which <before|after> marks what differs.
func planOf(t *testing.T, text string) *plan.Plan {
	t.Helper()
	return plan.Compare(sideOf(t, text, shorthand.Before), sideOf(t, text, shorthand.After), "shop")
}

// sideOf returns the objects of a text before or after the change.
func sideOf(t *testing.T, text string, side shorthand.Side) plan.Side {
	t.Helper()
	file, err := manifest.ParseFile("a.yaml", []byte(side.Of(text)))
	require.NoError(t, err)
	return plan.Side{Units: []plan.Unit{{Name: ".", Objects: file.Objects}}}
}

var object, removed, added = shorthand.Object, shorthand.Removed, shorthand.Added

func annotated(typeName, name, annotations, spec string) string {
	return object(typeName, name+", annotations: {"+annotations+"}", "spec: {"+spec+"}")
}
