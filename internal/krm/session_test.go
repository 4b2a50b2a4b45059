package krm_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// inSession runs one step for each spec in one session, and returns the text and the first object.
func inSession(t *testing.T, session *krm.Session, text string, specs ...string) (string, *manifest.Object) {
	t.Helper()
	file, err := manifest.ParseFile("in.yaml", []byte(text))
	require.NoError(t, err)
	release := session.HoldRecords()
	for _, spec := range specs {
		step, err := configure(t, config(spec))
		require.NoError(t, err)
		session.Run(step, file.Objects)
	}
	release()
	edit, err := file.Edit(file.Objects)
	require.NoError(t, err)
	return edit.After, file.Objects[0]
}

func assertOnlyChanges(t *testing.T, session *krm.Session) {
	t.Helper()
	for _, result := range session.Results {
		assert.Equal(t, krm.Changed, result.Reason, result.String())
	}
}

func TestFromSourcesNoStepUndoesAnothersWork(t *testing.T) {
	const base, overlay = "{labels: {a: x}, notes: [ours]}", "{labels: {b: z}}"
	orphan, _, _ := strings.Cut(apply(t, child+parent("{a: x}"), "{notes: [ours]}"), "---")
	for name, c := range map[string]struct {
		text  string
		specs []string
	}{
		"one process":      {child, []string{base, overlay}},
		"a stored record":  {apply(t, child, base), []string{overlay}},
		"an absent parent": {orphan, []string{overlay}},
		"pruneOrphans":     {orphan, []string{"{labels: {b: z}, pruneOrphans: true}"}},
		"no records":       {apply(t, child, base), []string{"{labels: {b: z}, record: false}"}},
	} {
		t.Run(name, func(t *testing.T) {
			session := &krm.Session{FromSources: true}
			text, object := inSession(t, session, c.text, c.specs...)
			assert.JSONEq(t, `{"a":"x","b":"z"}`, string(object.Node().Get("metadata", "labels").JSON()))
			assert.Contains(t, text, "- ours")
			assert.Contains(t, object.Annotation("kascade.dev/stamper"), `"a":"x"`)
			assertOnlyChanges(t, session)
		})
	}
}

func TestFromSourcesOverwritingKeepsThePersonsValue(t *testing.T) {
	text := child + "  labels:\n    a: mine\n"
	built, _ := inSession(t, &krm.Session{FromSources: true}, apply(t, text, "{labels: {a: base}}"), "{labels: {a: overlay}}")
	assert.Contains(t, built, "a: overlay\n")
	assert.Equal(t, text, apply(t, built, "{}"))
}

func TestHeldRecordsGiveWhatSeparateProgramsWould(t *testing.T) {
	text := child + "  labels:\n    a: mine\ndisks:\n- name: root\n"
	rounds := [][]string{
		{"{id: c, labels: {a: x}}", "{id: b, labels: {a: z}, notes: [one]}", "{id: a, labels: {a: w, b: w}}"},
		{"{id: c, labels: {a: x}}", "{id: b, labels: {a: z}}", "{id: a}"},
		{"{id: c, labels: {a: x}}", "{id: b, labels: {a: v}, record: false}", "{id: a, labels: {a: w}}"},
		{"{id: c}", "{id: b}", "{id: a}"},
	}
	for _, specs := range rounds {
		held, _ := inSession(t, &krm.Session{}, text, specs...)
		text = apply(t, text, specs...)
		assert.Equal(t, text, held, specs)
	}
}

func TestAStepWithNoRecords(t *testing.T) {
	const quiet = "{labels: {b: z}, record: false}"
	t.Run("undoes its stale work, and leaves no record", func(t *testing.T) {
		assert.Equal(t, child+"  labels:\n    b: z\n", apply(t, child, "{labels: {a: x}}", quiet))
	})
	t.Run("leaves other steps' records", func(t *testing.T) {
		assert.Equal(t, child+"  labels:\n    b: z\n", apply(t, child, "{id: other, labels: {a: x}}", quiet, "{id: other}"))
	})
	t.Run("is stable over and under a step that has them", func(t *testing.T) {
		const other = "{id: other, labels: {b: x}}"
		for _, specs := range [][]string{{other, quiet}, {quiet, other}} {
			once := apply(t, child, specs...)
			assert.Equal(t, once, apply(t, once, specs...), specs)
		}
	})
	t.Run("clashes only with a step that has them", func(t *testing.T) {
		for other, clashes := range map[string]bool{"{labels: {a: x}}": true, "{labels: {a: x}, record: false}": false} {
			var session krm.Session
			inSession(t, &session, child, other, quiet)
			assert.Equal(t, clashes, session.Failed(), other)
		}
	})
}

func TestProvenanceOutlivesTheRecords(t *testing.T) {
	_, recorded := inSession(t, &krm.Session{}, child+parent("{a: x}"), "{}")
	want := record.ProvenanceOf(recorded)
	require.Len(t, want, 1)

	_, unrecorded := inSession(t, &krm.Session{}, child+parent("{a: x}"), "{record: false}")
	dropped := recorded.Clone()
	record.Drop(dropped)
	for _, object := range []*manifest.Object{unrecorded, dropped} {
		assert.Nil(t, object.Node().Get("metadata", "annotations"))
		assert.Equal(t, want, record.ProvenanceOf(object.Clone()))
	}

	// An object that is sent to another process travels as its tree and its asides, which hold the records that were
	// not written out.
	sent, err := json.Marshal(unrecorded.Asides())
	require.NoError(t, err)
	var asides []manifest.Aside
	require.NoError(t, json.Unmarshal(sent, &asides))
	received := manifest.NewObject(unrecorded.Node(), "")
	for _, aside := range asides {
		received.AddAside(aside)
	}
	assert.Equal(t, want, record.ProvenanceOf(received))
}
