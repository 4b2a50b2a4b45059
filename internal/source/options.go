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
	// Catalog holds the functions that run in process. Its "pipeline", with no config, is the default pipeline.
	Catalog krm.Catalog
	// Pipeline is a file or [Default], and replaces the Kptfile's or the default pipeline.
	Pipeline string
	// Namespace is where objects without one will land. It is not written into them.
	Namespace string
	// FromSources sets [krm.Session.FromSources] for every unit. It is always set for kustomizations and Helm's output.
	FromSources bool
	// NoRecords leaves the functions' records out of the objects.
	NoRecords bool

	AllowExec, AllowRemote, EnableHelm bool
	// LoadRestrictor is "" if the user has not chosen one.
	LoadRestrictor string
	// ExecTimeout limits each step that is another program, and each run of helm.
	ExecTimeout time.Duration

	// Partial leaves out what needs a program or the network that no flag allows, and goes on.
	Partial bool

	// FollowDeployers is set for lint and plan. Discovery then gives units for charts too.
	FollowDeployers bool
	Repository      Repository
	// Cache may be nil.
	Cache Cache
	// CacheDir, if set, is not taken for input even if it lies in it.
	CacheDir string
	// OpenBase, if set, takes the place of Cache for the remote bases and files of kustomizations.
	OpenBase func(remote.Ref) (dir string, err error)
	// Clusters and Roots are those that the user has declared. DefaultCluster has what holds for any other cluster.
	Clusters       []deploy.Cluster
	DefaultCluster deploy.Cluster
	Roots          []Root
	// KubernetesVersion, if set, outranks that of every cluster.
	KubernetesVersion string
	CRDs              GivenCRDs
	// ServerSide is set if server-side apply is used where no deployer says how to apply.
	ServerSide bool
	// OnlyClusters, if there are any, are the clusters to look at.
	OnlyClusters []string
	// Exclude, if set, reports whether discovery is to leave out a resolved path.
	Exclude func(path string, isFolder bool) bool

	// Files holds the input. The default is the disk.
	Files workspace.FS
	// Workers build the kustomizations.
	Workers *worker.Pool
	// Parsed, if set, shares parsed kustomizations with other builders.
	Parsed *kustomize.Parsed
	// Confine, if set, is the folder outside which no file is read.
	Confine string
	// TrustPipeline exempts the Pipeline file from Confine and NamesFrom: it is the user's own, and not the repository's.
	TrustPipeline bool
	// NamesFrom, if set, is the folder from which messages and objects name their files.
	NamesFrom string
	// PlainFiles, if set, chooses the files of a folder that has no Kptfile or kustomization.
	PlainFiles func(*workspace.Folder) ([]workspace.Entry, error)
	// OutputDir, if set, is not read even if it lies in the input.
	OutputDir string
	// ForEdit tells [Render] that the caller wants [Outcome.SourceFiles], and not objects to apply.
	ForEdit bool

	Stdin io.Reader
	// Progress may be nil.
	Progress workspace.Progress
}

// CheckStdin returns an error if both the pipeline and one of the paths are to be read from standard input.
func (o Options) CheckStdin(paths ...string) error {
	if o.Pipeline == workspace.Stdin && slices.Contains(paths, workspace.Stdin) {
		return diag.Errorf("standard input cannot hold both the pipeline and the manifests; put one of them in a file")
	}
	return nil
}
