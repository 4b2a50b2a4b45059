package source

import (
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// GivenCRDs holds the CRDs that the user says are installed, keyed by cluster name. The CRDs under the key "" are in every
// cluster.
type GivenCRDs map[string][]*manifest.Object

// In returns the CRDs of one cluster.
func (g GivenCRDs) In(cluster string) []*manifest.Object {
	if cluster == "" {
		return g[""]
	}
	return slices.Concat(g[cluster], g[""])
}

// Equal reports whether both sets give each cluster the same CRDs, in the same order.
func (g GivenCRDs) Equal(other GivenCRDs) bool { return maps.EqualFunc(g, other, AreSame) }

// ReadCRDs returns the CustomResourceDefinitions in a file, or in the files under a folder. It passes over other objects.
func ReadCRDs(files *workspace.Workspace, path string) (crds []*manifest.Object, err error) {
	entries := []workspace.Entry{{Path: path, Named: true}}
	if info, fault := files.Stat(path); fault != nil {
		return nil, fault
	} else if info.IsDir() {
		if entries, fault = manifestsUnder(files, path); fault != nil {
			return nil, fault
		}
	}
	parsed, err := files.Load(entries, silent{})
	if err != nil {
		return nil, err
	}
	var faults []*diag.Diagnostic
	for _, file := range parsed {
		if !file.Foreign {
			faults = append(faults, file.Errors...)
		}
		for _, object := range file.Objects {
			if object.GroupKind() == kinds.CustomResourceDefinition {
				crds = append(crds, object)
			}
		}
	}
	if crds == nil && faults == nil {
		return nil, files.Errorf(path, "it holds no CustomResourceDefinition; give files of CRDs, or what `kubectl get crd -o yaml` prints")
	}
	return crds, diag.Join(faults)
}

// manifestsUnder lists the manifest files under a folder. It includes the files that Git ignores, since CRDs are often
// downloaded and not committed.
func manifestsUnder(files *workspace.Workspace, dir string) (entries []workspace.Entry, fault *diag.Diagnostic) {
	folder, fault := files.Open(dir)
	if fault != nil {
		return nil, fault
	}
	for _, child := range slices.Concat(folder.Children, folder.Ignored) {
		switch {
		case child.MayBeManifest():
			entries = append(entries, workspace.Entry{Path: child.Path})
		case child.IsFolder && !child.IsLink && !child.IsHidden():
			below, fault := manifestsUnder(files, child.Path)
			if fault != nil {
				return nil, fault
			}
			entries = append(entries, below...)
		}
	}
	return entries, nil
}
