package krm_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// stamper is a small function whose edits are recorded. It copies labels from its config, and from every Parent's data,
// to every Child and its disks. It also adds the configured notes to the Child's list.
type stamper struct {
	krm.Mutation
	Labels map[string]string `json:"labels"`
	Notes  []string          `json:"notes"`
	Mode   mode              `json:"mode"`
	From   *krm.Selector     `json:"from"`
}

type mode string

func (mode) Choices() []string { return []string{"keep", "replace"} }

var stamp = krm.NewFunction(krm.Own("stamper"), "", krm.BehaviourOf(func() krm.Spec { return &stamper{} }))

func (*stamper) Validate(*krm.Problems) {}

func (s *stamper) Apply(run *krm.Run) {
	for _, child := range run.OfKind(manifest.GroupKind{Kind: "Child"}) {
		if !run.MayEdit(child) {
			continue
		}
		for _, labels := range append(child.Root().All("disks[].metadata.labels"), child.Get("metadata", "labels")) {
			for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
				run.WriteString(krm.Literal, labels.Get(key), s.Labels[key])
			}
			for _, parent := range run.OfKind(manifest.GroupKind{Kind: "Parent"}) {
				for key, value := range parent.Get("data").Entries() {
					run.WriteString(krm.ParentOf(parent), labels.Get(key), value.Text())
				}
			}
		}
		for _, note := range s.Notes {
			run.Append(krm.Literal, child.Get("spec", "notes"), manifest.NewString(note))
		}
	}
}

func config(spec string) string {
	return "{apiVersion: " + krm.APIVersion + ", kind: Stamper, spec: " + spec + "}"
}

// apply runs one step for each spec, one after another as separate programs would.
func apply(t *testing.T, text string, specs ...string) string {
	t.Helper()
	for _, spec := range specs {
		text = fixture.Output(t, stamp, config(spec), text)
	}
	return text
}

const child = "apiVersion: v1\nkind: Child\nmetadata:\n  name: c\n"

func parent(data string) string {
	return "---\n{apiVersion: v1, kind: Parent, metadata: {name: p}, data: " + data + "}\n"
}

func TestUndoRestoresTheText(t *testing.T) {
	for name, text := range map[string]string{
		"no labels":            child,
		"an overwritten value": child + "  labels:\n    a: mine\n",
		"a null value":         child + "  labels:\n    a: null\n",
		"the same value":       child + "  labels:\n    a: x\n",
		"an empty map":         child + "  labels: {}\nspec: {}\n",
		"a null map":           child + "  labels:\n",
		"a list":               child + "spec:\n  notes:\n  - mine\n",
	} {
		t.Run(name, func(t *testing.T) {
			stamped := apply(t, text, "{labels: {a: first}}", "{labels: {a: x, b: z}, notes: [ours]}")
			assert.Contains(t, stamped, "b: z")
			assert.Equal(t, text, apply(t, stamped, "{}"))
		})
	}
}

func TestAValueEditedByHandStays(t *testing.T) {
	edited := strings.Replace(apply(t, child, "{labels: {a: ours}}"), "a: ours", "a: mine", 1)
	assert.Equal(t, child+"  labels:\n    a: mine\n", apply(t, edited, "{}"))
}

func TestWhatWasRemovedByHandIsForgotten(t *testing.T) {
	const disks = "disks:\n- metadata:\n    name: root\n"
	edited, _, _ := strings.Cut(apply(t, child+disks, "{labels: {a: x}, notes: [ours]}"), "disks:")
	assert.Equal(t, child+"disks: []\n", apply(t, edited+"disks: []\n", "{}"))
}

func TestAnAbsentParentUndoesNothing(t *testing.T) {
	orphan, _, _ := strings.Cut(apply(t, child+parent("{a: x}"), "{}"), "---")
	output, results := fixture.Apply(t, stamp, "", orphan)
	assert.Equal(t, orphan, output)
	require.Len(t, results, 1)
	assert.Equal(t, "Parent p is not in the input, so what came from it stays; if it is gone for good, set pruneOrphans", results[0].Text())

	assert.Equal(t, child, apply(t, orphan, "{pruneOrphans: true}"))
	assert.Equal(t, child+parent("{}"), apply(t, orphan+parent("{}"), "{}"))
	assert.Equal(t, orphan, apply(t, orphan, "{pruneOrphans: true, exclude: [{name: 'c*'}]}"))
}

func TestAParentIsStillPresentOnceHashed(t *testing.T) {
	orphan, _, _ := strings.Cut(apply(t, child+parent("{a: x}"), "{}"), "---")
	hashed := strings.Replace(parent("{}"), "name: p", "name: p-413d6a8c, annotations: {kascade.dev/base-name: p}", 1)
	assert.Equal(t, child+hashed, apply(t, orphan+hashed, "{}"))
}

func TestStepsWithOtherIDsLayer(t *testing.T) {
	text := child + "  labels:\n    a: mine\n"
	for _, values := range [][2]string{{"x", "z"}, {"x", "x"}, {"x", "mine"}} {
		one, two := "{id: one, labels: {a: "+values[0]+"}}", "{id: two, labels: {a: "+values[1]+"}}"
		both := apply(t, text, one, two)
		assert.Contains(t, both, "a: "+values[1]+"\n")
		assert.Equal(t, both, apply(t, both, one, two), "%v is not idempotent", values)
		assert.Equal(t, apply(t, text, one), apply(t, both, one, "{id: two}"), values)
		assert.Equal(t, apply(t, text, two), apply(t, both, "{id: one}", two), values)
		assert.Equal(t, text, apply(t, both, "{id: one}", "{id: two}"), values)
	}
}

func TestTwoStepsWithOneIDClash(t *testing.T) {
	for second, clashes := range map[string]bool{
		"{}":                          true,
		"{labels: {b: x}}":            true,
		"{labels: {b: x}, id: other}": false,
		"{labels: {b: x}, select: [{kind: Pod}]}": false,
		"{labels: {a: x}, select: [{name: c}]}":   false,
	} {
		var session krm.Session
		inSession(t, &session, child, "{labels: {a: x}}", second)
		assert.Equal(t, clashes, krm.Misconfigured(session.Results), second)
	}
}

// Users keep records in Git, so old records must stay readable. For a new format, add files to testdata/records.txtar,
// and never change the existing ones.
func TestStoredRecordsStayReadable(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "records.txtar"))
	require.NoError(t, err)
	original, stored, reordered, restored := string(archive.Files[0].Data), string(archive.Files[1].Data),
		string(archive.Files[2].Data), string(archive.Files[3].Data)
	assert.Equal(t, stored, apply(t, original, "{labels: {a/b: x}, notes: [ours]}"))
	assert.Equal(t, restored, apply(t, reordered, "{}"))
}

func TestAnUnreadableRecordIsAnError(t *testing.T) {
	for record, message := range map[string]string{`{"v":2}`: "upgrade kascade", `{"v":1,"steps":[null]}`: "damaged", "{": "damaged"} {
		_, results := fixture.Apply(t, stamp, "", child+"  annotations: {kascade.dev/stamper: '"+record+"'}\n")
		require.Len(t, results, 1)
		assert.Equal(t, krm.Error, results[0].Severity)
		assert.Contains(t, results[0].Text(), message)
	}
}
