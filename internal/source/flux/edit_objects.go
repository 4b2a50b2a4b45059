package flux

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// editObjects runs kustomize to apply the patches and images to objects in memory. The objects are edited in place, so they
// keep their file positions. An object that a patch deletes is added to deleted, and an object that is already in deleted
// is skipped.
func (o overrides) editObjects(ctx context.Context, tools deploy.Tools, objects []*manifest.Object, deleted map[*manifest.Object]bool) error {
	if len(objects) == 0 {
		return nil
	}
	checkout, err := tools.Checkout(deploy.Location{Path: virtualFolder})
	if err != nil {
		return err
	}
	file, overlay := types.Kustomization{Patches: o.Patches, Images: o.Images}, workspace.Overlay{}
	byFile, seen := map[string]*manifest.Object{}, map[manifest.ID]bool{}
	for i, object := range objects {
		// kustomize refuses an object with no name, or two with the same ID. Helm hooks can be either, so such objects are
		// not patched.
		if id := object.ID(); !deleted[object] && !seen[id] && id.Name != "" {
			name := strconv.Itoa(i) + ".yaml"
			seen[id], byFile[name], file.Resources = true, object, append(file.Resources, name)
			overlay[filepath.Join(checkout.Dir, name)] = workspace.VirtualFile{Data: object.Node().YAML()}
		}
	}
	text, err := json.Marshal(file)
	if err != nil {
		return err
	}
	overlay[filepath.Join(checkout.Dir, konfig.DefaultKustomizationFileName())] = workspace.VirtualFile{Data: text}
	edited, err := tools.Kustomize(ctx, checkout, deploy.KustomizeOptions{Overlay: overlay})
	if err != nil {
		return err
	}
	for _, object := range byFile {
		deleted[object] = true
	}
	for _, result := range edited {
		object := byFile[filepath.Base(result.File())]
		if object == nil {
			return diag.UnavailableAt(diag.Position{}, "a patch gives an object whose source kascade cannot tell; patch single objects, and not lists")
		}
		object.Replace(result.Node())
		object.MarkRespelled()
		delete(deleted, object)
	}
	return nil
}

// isVirtual reports whether a message's file name is empty, or names a file that exists only in memory.
func isVirtual(file string) bool { return file == "" || strings.Contains(file, virtualFolder) }
