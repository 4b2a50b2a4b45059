package source

import (
	"path/filepath"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/workspace"
)

// Kind says how a unit is built.
type Kind string

// These are the kinds of unit. A folder with both a kustomization and a Kptfile is of the kind Kustomization.
const (
	Plain         Kind = "plain manifests"
	Package       Kind = "Kptfile"
	Kustomization Kind = "kustomization"
	// Deployed is what Flux, Argo CD or Helm would build.
	Deployed Kind = "deployed"
)

// Unit is a set of files whose objects are built together and applied together, such as one kustomization. It holds no
// build state, so any [Builder] over the same files can build it.
type Unit struct {
	Kind Kind
	// Name is what messages call the unit. It is usually the unit's folder. For files that the user named directly, it is
	// the first file.
	Name string

	// Dir is the unit's folder, in which a step's new files are put. Nothing outside Dir is written, except a file that
	// the user named.
	Dir string
	// Cluster is the cluster that the objects are applied to. Namespace is used for the objects that name no namespace.
	// Each is "" if it is not known.
	Cluster, Namespace string
	// Deployment says how to build a unit of the kind Deployed. It is nil for the other kinds.
	Deployment *deploy.Unit
	// IsGuess is set for a Helm chart that discovery found in a folder. Its values are a guess, since nothing says which
	// values it is installed with.
	IsGuess bool

	// nested is set if the unit was found among others, under a plain folder.
	nested bool
	// hasSiblings is set if the unit is not the only one of its run.
	hasSiblings bool
	// isLenient is set by [Unit.Lenient].
	isLenient bool
	// sources are the files of a unit of plain manifests. faults has an error for each of its subfolders that could not be
	// read.
	sources []inputFile
	faults  []*diag.Diagnostic
}

// AmongOthers returns a copy of the unit that is marked as one of several in its run. Such a unit reports no progress of
// its own.
func (u Unit) AmongOthers() Unit {
	u.hasSiblings = true
	return u
}

// Lenient returns a copy of the unit whose build may load files outside its folder. That build also leaves out the parts
// that it may not fetch or run, instead of failing.
func (u Unit) Lenient() Unit {
	u.isLenient = true
	return u
}

// File is a file of a unit of plain manifests.
type File struct {
	// Name is what objects and messages call the file. Resolved is its real path.
	Name, Resolved string
}

// FilesOf returns the files of a unit of plain manifests.
func (b *Builder) FilesOf(unit Unit) []File {
	files := make([]File, len(unit.sources))
	for i, s := range unit.sources {
		files[i] = File{b.files.Name(s.Path), s.resolved}
	}
	return files
}

// MainFile returns the file that makes a folder a unit: its kustomization, Chart.yaml or Kptfile.
func (b *Builder) MainFile(unit Unit) string {
	switch unit.Kind {
	case Kustomization:
		return b.index.Of(b.files.Resolve(unit.Dir)).File
	case Deployed:
		return filepath.Join(unit.Dir, helm.ChartFile)
	default:
		return filepath.Join(unit.Dir, kpt.Name)
	}
}

// inputFile is a file of a unit.
type inputFile struct {
	workspace.Entry
	// resolved is the file's real path. root is the real path of the folder that the file was found under. The file may be
	// edited only if resolved is inside root.
	resolved, root string
	// owner is the package that the file is in, if any.
	owner *kptPackage
	file  *manifest.File
	// isTestData is set for a file in the folder of a Kyverno, Chainsaw or kuttl test. patches lists the files in the same
	// folder that kustomizations use as patches.
	isTestData bool
	patches    []string
}
