// Package argocd runs a real Argo CD beside the test API server. Its components are plain processes,
// as that server has no nodes. A package that uses it must call [Main] from its TestMain.
package argocd

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/crds"
	"github.com/kascade/kascade/e2e/internal/daemon"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// Module is the Go module that holds Argo CD's install manifests. Its version must match that of the argocd
// program in hack/tools.mk.
const Module crds.Module = "github.com/argoproj/argo-cd/v3@v3.4.3"

// Namespace holds Argo CD's settings, Applications and ApplicationSets.
const Namespace = "argocd"

// patience is a time limit in seconds. It replaces Argo CD's default limits, which a busy machine can exceed.
const patience = "300"

// StockInstall returns the path of Argo CD's install.yaml.
func StockInstall(t testing.TB) string {
	t.Helper()
	return Module.File(t, "manifests/install.yaml")
}

// Options say how an Argo CD differs from a stock one.
type Options struct {
	// Install is the text of the manifests to apply in place of [StockInstall]. Their CRDs and settings take
	// effect, but their pods do not run.
	Install string
	// Plugin is the text of a plugin.yaml, for which a sidecar is started.
	Plugin string
	// RepoServerEnv holds NAME=value pairs for the repo-server and the programs that it runs.
	RepoServerEnv []string
}

// Server is a running Argo CD, whose Applications deploy to https://kubernetes.default.svc.
// It is safe for concurrent use.
type Server struct {
	// Cluster is the API server that holds the Applications, and to which they deploy.
	Cluster *apiserver.Server

	daemons                daemon.Group
	redis, repoServer, api daemon.Port
}

// Start installs Argo CD in the cluster, and runs it until the test's clean-up. Install other CRDs first.
func Start(t testing.TB, cluster *apiserver.Server, options Options) *Server {
	t.Helper()
	require.True(t, isIsolated(), "call argocd.Main from this package's TestMain")
	ports := daemon.FreePorts(t, 6)
	s := &Server{Cluster: cluster, daemons: daemon.Group{Dir: t.TempDir()}, redis: ports[0], repoServer: ports[1], api: ports[2]}
	s.install(t, options.Install)

	s.daemons.Start(t, "redis", tools.Redis.Command(t, "--bind", daemon.Loopback, "--port", s.redis.String(), "--save", ""))
	s.daemons.Await(t, accepts("tcp", s.redis.Address()))
	if options.Plugin != "" {
		s.startSidecar(t, options.Plugin)
	}
	s.start(t, "argocd-repo-server", options.RepoServerEnv, "--redis="+s.redis.Address(),
		"--address="+daemon.Loopback, "--port="+s.repoServer.String(),
		"--metrics-address="+daemon.Loopback, "--metrics-port="+ports[3].String())
	// argocd-server starts before the controllers, since it creates the default project and the secret key that they need.
	s.startClient(t, "argocd-server", "--redis="+s.redis.Address(), "--repo-server="+s.repoServer.Address(),
		"--insecure", "--disable-auth", "--address="+daemon.Loopback, "--port="+s.api.String(),
		"--metrics-address="+daemon.Loopback, "--metrics-port="+ports[4].String())
	s.daemons.Await(t, accepts("tcp", s.repoServer.Address()))
	s.daemons.Await(t, func(ctx context.Context) error { return s.get(ctx, "/api/v1/projects/default", new(struct{})) })

	s.startClient(t, "argocd-application-controller", "--redis="+s.redis.Address(), "--repo-server="+s.repoServer.Address(),
		"--metrics-port="+ports[5].String())
	anyPort := daemon.Port(0).Address()
	s.startClient(t, "argocd-applicationset-controller", "--argocd-repo-server="+s.repoServer.Address(),
		"--metrics-addr="+anyPort, "--probe-addr="+anyPort, "--webhook-addr="+anyPort)
	return s
}

func (s *Server) install(t testing.TB, manifests string) {
	t.Helper()
	s.kubectl(t, "create", "namespace", Namespace).MustRun(t)
	if manifests == "" {
		manifests = testfile.Read(t, StockInstall(t))
	}
	s.Apply(t, manifests)
	for _, kind := range []string{"Application", "ApplicationSet", "AppProject"} {
		s.Cluster.AwaitKind(t, apiVersion, kind)
	}
}

func (s *Server) startSidecar(t testing.TB, plugin string) {
	t.Helper()
	config := s.folder(t, "plugin-config")
	testfile.Write(t, filepath.Join(config, "plugin.yaml"), plugin)
	s.start(t, "argocd-cmp-server", nil, "--config-dir-path="+config)
	// The sidecar's socket must be there before the repo-server starts. Otherwise the repo-server would render
	// the plugin's Applications itself.
	sockets := s.folder(t, "plugins")
	s.daemons.Await(t, func(ctx context.Context) error {
		found, _ := filepath.Glob(filepath.Join(sockets, "*.sock")) // Glob fails only for a malformed pattern.
		if len(found) == 0 {
			return os.ErrNotExist
		}
		return accepts("unix", found[0])(ctx)
	})
}

// startClient runs a component that talks to both the cluster and the repo-server.
func (s *Server) startClient(t testing.TB, component string, flags ...string) {
	t.Helper()
	env := []string{"KUBECONFIG=" + s.Cluster.Kubeconfig, "ARGOCD_FAKE_IN_CLUSTER=true"}
	s.start(t, component, env, append(flags, "--namespace="+Namespace, "--repo-server-timeout-seconds="+patience)...)
}

// start runs one of Argo CD's components. The component gets its own folder for HOME and TMPDIR, as it would in a container.
func (s *Server) start(t testing.TB, component string, env []string, flags ...string) {
	t.Helper()
	home := s.folder(t, component)
	command := tools.ArgoCD.Command(t, flags...).WithOnPath(t, tools.Kustomize, tools.Helm).WithEnv(
		"ARGOCD_BINARY_NAME="+component, "HOME="+home, "TMPDIR="+home,
		"ARGOCD_PLUGINSOCKFILEPATH="+s.folder(t, "plugins"), "ARGOCD_ASK_PASS_SOCK="+filepath.Join(s.daemons.Dir, "askpass.sock"),
		"ARGOCD_GPG_ENABLED=false", "ARGOCD_EXEC_TIMEOUT="+patience+"s")
	s.daemons.Start(t, component, command.WithEnv(env...))
}

func (s *Server) folder(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(s.daemons.Dir, name)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	return dir
}

func (s *Server) kubectl(t testing.TB, args ...string) tools.Command {
	t.Helper()
	return s.Cluster.Kubectl(t, append(args, "--namespace="+Namespace)...)
}

func accepts(network, address string) func(context.Context) error {
	return func(ctx context.Context) error {
		connection, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return err
		}
		return connection.Close()
	}
}
