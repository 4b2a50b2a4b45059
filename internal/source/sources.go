package source

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Sources is a [deploy.Sources] that records what is read through it, and what it has assumed.
type Sources struct {
	builder  *Builder
	recorder *workspace.Recorder
	// Assumptions are the guesses that were made about which repository an address means.
	Assumptions []string
	isAboveTop  bool
	localRefs   []remote.Ref
}

// NewSources returns a [Sources] that has read nothing yet. Flux and Argo CD objects find their repositories and charts
// through it.
func (b *Builder) NewSources() *Sources {
	return &Sources{builder: b, recorder: workspace.Record(b.files.Files())}
}

// Inputs returns what has been read.
func (s *Sources) Inputs() []workspace.Input { return s.recorder.Inputs() }

// Checkout finds a location in the repository, or else in the cache.
func (s *Sources) Checkout(location deploy.Location) (deploy.Checkout, error) {
	checkout, assumption, found := s.builder.Repository.find(s.recorder, location)
	if assumption != "" && !slices.Contains(s.Assumptions, assumption) {
		s.Assumptions = append(s.Assumptions, assumption)
	}
	s.isAboveTop = s.isAboveTop || s.builder.Repository.hasAbove(s.builder.files.Files(), location)
	if found {
		if location.URL != "" && !slices.Contains(s.localRefs, location.Ref) {
			s.localRefs = append(s.localRefs, location.Ref)
		}
		return checkout, nil
	}
	dir, err := s.builder.openRemote(location.Ref)
	if err != nil {
		return deploy.Checkout{}, err
	}
	checkout, _, _ = Repository{Top: dir}.find(workspace.Disk{}, deploy.Location{Path: location.Path})
	checkout.IsLocal, checkout.Address = false, location.Address()
	return checkout, nil
}

// Files returns a workspace that can read only inside a checkout.
func (s *Sources) Files(checkout deploy.Checkout) *workspace.Workspace {
	files := s.builder.confinedTo(checkout).files
	if !checkout.IsLocal {
		// Files in the cache never change, so they are not recorded as inputs.
		return files.Over(files.FS)
	}
	return files.Over(s.recorder)
}

// Workers returns the pool for jobs that need limits.
func (s *Sources) Workers() *worker.Pool { return s.builder.Workers }

// confinement holds the readers and builders that cannot leave one folder.
type confinement struct {
	files  *workspace.Workspace
	index  *kustomize.Index
	charts *helm.Renderer
}

func (b *Builder) confinedTo(checkout deploy.Checkout) *confinement {
	top := checkout.Root
	if checkout.IsLocal {
		top = b.Repository.Top
	}
	return b.confinements.Get(top, func() *confinement {
		files := &workspace.Workspace{FS: b.files.FS, Confine: top, NamesFrom: b.NamesFrom}
		if !checkout.IsLocal {
			// The cache is read from the disk, since a Git revision does not hold it even if it lies in the repository.
			files.FS, files.NamesFrom = workspace.Disk{}, ""
		}
		c := &confinement{files, b.index, &helm.Renderer{Workers: b.Workers, Files: files, Open: b.openRemote}}
		if b.Confine == "" || files.Resolve(b.Confine) != files.Resolve(top) {
			c.index = &kustomize.Index{Files: files, Parsed: b.Parsed}
		}
		return c
	})
}

// Cache has what `kascade fetch` has brought from other hosts.
type Cache interface {
	// Open returns the folder that holds a reference's files, or a [diag.Unavailable].
	Open(ref remote.Ref) (dir string, err error)
}

func (b *Builder) openRemote(ref remote.Ref) (string, error) {
	if b.Cache == nil {
		return "", diag.UnavailableAt(diag.Position{}, "%s is on another host, and this command has no cache", remote.WithoutCredentials(ref.URL)).OfVersion(ref.Version)
	}
	return b.Cache.Open(ref)
}
