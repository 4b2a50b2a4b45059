package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// isCheckedOut reports whether spec.sparseCheckout lets a file into the artifact. Flux's Git library compares plain
// prefixes, so the entry app also lets in apps/web.yaml. The files of spec.include are copied in after the checkout.
func (t *tree) isCheckedOut(name string) bool {
	_, isIncluded := t.overlay[t.path(name)]
	return len(t.sparse) == 0 || isIncluded || slices.ContainsFunc(t.sparse, func(entry string) bool {
		return strings.HasPrefix(name, strings.TrimPrefix(entry, "./"))
	})
}

// checkKept returns an error if the source's spec.sparseCheckout or spec.ignore keeps a path out of the artifact.
func (t *tree) checkKept(name string, isFolder bool) error {
	switch {
	case !t.isCheckedOut(name):
		return diag.Errorf("the source's spec.sparseCheckout leaves out %s; add its folder there", name)
	case sourceignore.NewMatcher(t.ignore).Match(strings.Split(name, "/"), isFolder):
		return diag.Errorf("the source's spec.ignore leaves out %s; correct the patterns", name)
	}
	return nil
}

// checkFolder returns an error if the source's own settings keep Flux from finding a folder that the repository has. It also
// returns one if spec.sparseCheckout names a path that does not exist, since Flux then cannot fetch the source at all.
func (t *tree) checkFolder(dir string) error {
	for _, entry := range t.sparse {
		if !t.files.Has(t.path(deploy.CleanPath(entry))) {
			return diag.Errorf("the source's spec.sparseCheckout names %s, which the repository lacks, so Flux cannot fetch it; correct the list", entry)
		}
	}
	fault := t.checkKept(dir, true)
	if fault == nil || dir == "." || !workspace.IsFolder(t.files.Files(), t.path(dir)) {
		return nil
	}
	// A folder that is left out is still in the artifact if a file under it is kept.
	err := t.walk(dir, func(_ string, names []string) bool {
		if len(names) > 0 {
			fault = nil
		}
		return fault != nil
	})
	return cmp.Or(err, fault)
}

// checkFiles returns an error if one of the objects comes from a file that the source's own settings leave out.
func (t *tree) checkFiles(objects []*manifest.Object) error {
	if len(t.sparse)+len(t.ignore) == 0 {
		return nil
	}
	for _, object := range objects {
		name, isInside := workspace.Within(workspace.Absolute(t.checkout.Root), workspace.Absolute(t.files.PathOf(object.File())))
		// An object from a file that spec.include copied in is not checked. It carries the path of the original file, which
		// the source may leave out although the copy is in the artifact.
		if err := t.checkKept(name, false); err != nil && isInside && t.files.Has(t.path(name)) && !t.hasCopyOf(t.path(name)) {
			return err
		}
	}
	return nil
}

func (t *tree) hasCopyOf(path string) bool {
	for _, file := range t.overlay {
		if file.Origin == path {
			return true
		}
	}
	return false
}
