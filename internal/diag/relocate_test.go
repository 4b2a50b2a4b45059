package diag_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/diag"
)

func TestRelocateKeepsEveryFaultBesideAnUnavailable(t *testing.T) {
	written, virtual, owner := diag.Position{File: "a.yaml", Line: 1}, diag.Position{File: "virtual", Line: 2}, diag.Position{File: "owner.yaml", Line: 3}
	isVirtual := func(file string) bool { return file == virtual.File }
	for _, c := range []struct {
		missingAt, wrongAt diag.Position
		want               string
	}{
		{virtual, written, "owner.yaml:3: missing\na.yaml:1: wrong"},
		{written, virtual, "a.yaml:1: missing\nowner.yaml:3: wrong"},
		{virtual, virtual, "owner.yaml:3: missing\nowner.yaml:3: wrong"},
		{written, written, "a.yaml:1: missing\na.yaml:1: wrong"},
	} {
		original := errors.Join(errors.Join(diag.UnavailableAt(c.missingAt, "missing").OfVersion("1.0")), diag.ErrorAt(c.wrongAt, "wrong"))
		before := original.Error()
		moved := diag.Relocate(original, isVirtual, owner)
		assert.Equal(t, c.want, moved.Error())
		assert.Equal(t, before, original.Error(), "the original has changed")

		missing, isUnavailable := errors.AsType[*diag.Unavailable](moved)
		require.True(t, isUnavailable)
		assert.Equal(t, "1.0", missing.Version)
	}
}
