// Package source turns paths into objects. It finds the units of input (plain manifests, kpt packages, kustomizations
// and charts), builds each, and runs its steps. Package graph adds the units that Flux and Argo CD deploy.
package source

import (
	"io"
	"slices"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Default is the value of [Options.Pipeline] that asks for the default pipeline.
const Default = deploy.DefaultPipeline

// Options are the same for every unit of a run.
type Options struct {
	// Catalog holds the functions that run in this process. The default pipeline is the catalog's "pipeline" function, run
	// with no settings.
	Catalog krm.Catalog
	// Pipeline is the path of a pipeline file, or [Default]. If it is set, it replaces the pipeline that each unit would
	// otherwise run.
	Pipeline string
	// Namespace is the namespace that objects are applied to if they name none. It is not written into the objects.
	Namespace string
	// FromSources sets [krm.Session.FromSources] for every unit. It is always set for kustomizations and Helm's output.
	FromSources bool
	// NoRecords leaves out the annotations in which functions record what they have written. See package record.
	NoRecords bool

	AllowExec, AllowRemote, EnableHelm bool
	// LoadRestrictor is "" if the user has not chosen one.
	LoadRestrictor string
	// ExecTimeout limits each step that is another program, and each run of helm.
	ExecTimeout time.Duration

	// Partial lets a build go on without the parts that need a program or the network, if no flag allows those. The parts
	// are listed in [Outcome.Omitted].
	Partial bool

	// FollowDeployers is set for lint and plan, which follow Flux and Argo CD objects to what they deploy. Discovery then
	// also gives units for Helm charts.
	FollowDeployers bool
	Repository      Repository
	// Cache holds the remote charts and repositories that have been fetched. It may be nil.
	Cache Cache
	// CacheDir, if set, is the cache's folder. It is not searched for manifests, even if it lies in an input folder.
	CacheDir string
	// OpenBase, if set, takes the place of Cache for the remote bases and files of kustomizations.
	OpenBase func(remote.Ref) (dir string, err error)
	// Clusters and Roots are the clusters and roots that the user has declared. DefaultCluster has the settings for any
	// cluster that is not declared.
	Clusters       []deploy.Cluster
	DefaultCluster deploy.Cluster
	Roots          []Root
	// KubernetesVersion, if set, overrides the Kubernetes version of every cluster.
	KubernetesVersion string
	CRDs              GivenCRDs
	// ServerSide is set if server-side apply is used where no deployer says how to apply.
	ServerSide bool
	// OnlyClusters, if it is not empty, limits the run to the units that go to these clusters.
	OnlyClusters []string
	// Exclude, if set, reports whether discovery is to leave out a resolved path.
	Exclude func(path string, isFolder bool) bool

	// Files is the file system that the input is read from. The default is the disk.
	Files workspace.FS
	// Workers are the child processes that run kustomize, Helm, Jsonnet and ApplicationSet templates.
	Workers *worker.Pool
	// Parsed, if set, shares parsed kustomizations with other builders.
	Parsed *kustomize.Parsed
	// Confine, if set, is the folder outside which no file is read.
	Confine string
	// TrustPipeline exempts the Pipeline file from Confine and NamesFrom. Set it if the file comes from the user, and not
	// from the repository that is being built.
	TrustPipeline bool
	// NamesFrom, if set, is the folder that the file names in messages and objects are relative to.
	NamesFrom string
	// PlainFiles, if set, chooses the files of a folder that has no Kptfile or kustomization.
	PlainFiles func(*workspace.Folder) ([]workspace.Entry, error)
	// OutputDir, if set, is not searched for manifests, even if it lies in an input folder.
	OutputDir string
	// ForEdit tells [Render] that the caller wants [Outcome.SourceFiles], and not objects to apply.
	ForEdit bool

	Stdin io.Reader
	// Progress is told how far the work has come. It may be nil.
	Progress workspace.Progress
}

// CheckStdin returns an error if both the pipeline and one of the paths are to be read from standard input.
func (o Options) CheckStdin(paths ...string) error {
	if o.Pipeline == workspace.Stdin && slices.Contains(paths, workspace.Stdin) {
		return diag.Errorf("standard input cannot hold both the pipeline and the manifests; put one of them in a file")
	}
	return nil
}
