// Package apiserver runs a real Kubernetes control plane on loopback for the
// length of a test. It has no nodes, so pods are stored but never run.
package apiserver

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/daemon"
	"github.com/kascade/kascade/e2e/internal/tools"
)

// Options chooses what runs beside etcd and kube-apiserver.
type Options struct {
	// Controllers, such as "deployment" and "garbagecollector", run in a
	// kube-controller-manager. With none, no manager starts.
	Controllers []string
	// ServiceRanges is the range of cluster IPs, by default 10.96.0.0/12. Two ranges with a comma between make
	// a dual-stack cluster.
	ServiceRanges string
	// Scheduler starts kube-scheduler, which places pods on the Nodes that the test creates.
	Scheduler bool
}

// ServiceAccounts names the controller that gives each namespace its default ServiceAccount. If
// Options.Controllers has it, the server also refuses a pod whose ServiceAccount is missing.
const ServiceAccounts = "serviceaccount"

// Server is a running control plane. It is safe for concurrent use.
type Server struct {
	// URL is the API server's address.
	URL string
	// Kubeconfig is the path of a file that gives an administrator's access.
	Kubeconfig string

	daemons   daemon.Group
	token     string
	client    *http.Client
	resources sync.Map // resources caches the resource of each typeMeta.
}

// Start returns once the server is ready and the default namespace exists.
// Everything stops at the test's clean-up, so subtests can share one server.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	ports := daemon.FreePorts(t, 3)
	s := &Server{URL: "https://" + ports[0].Address(), daemons: daemon.Group{Dir: t.TempDir()}}
	s.writeCredentials(t)
	start := func(program tools.Program, flags []string) {
		s.daemons.Start(t, string(program), program.Command(t, flags...))
	}

	etcdURL := "http://" + ports[1].Address()
	start(tools.Etcd, s.etcdFlags(etcdURL, "http://"+ports[2].Address()))
	start(tools.APIServer, s.apiServerFlags(ports[0], etcdURL, options))
	t.Cleanup(s.client.CloseIdleConnections)
	s.daemons.Await(t, s.answers("/readyz"))
	s.daemons.Await(t, s.answers("/api/v1/namespaces/default"))

	if len(options.Controllers) > 0 {
		start(tools.ControllerManager, append(s.componentFlags(), "--controllers="+strings.Join(options.Controllers, ",")))
		// The manager serves no port, so its lease is the sign that it is up.
		s.daemons.Await(t, s.answers("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-controller-manager"))
	}
	if options.Scheduler {
		start(tools.Scheduler, s.componentFlags())
		s.daemons.Await(t, s.answers("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler"))
	}
	return s
}

// Await polls until ready returns nil. It fails the test after five minutes, or as soon as one of the servers exits.
func (s *Server) Await(t testing.TB, ready func(context.Context) error) {
	t.Helper()
	s.daemons.Await(t, ready)
}

// AwaitKind returns once the server lists a kind, which is a moment after its CRD is created.
func (s *Server) AwaitKind(t testing.TB, apiVersion, kind string) {
	t.Helper()
	s.daemons.Await(t, func(ctx context.Context) error {
		_, err := s.CollectionPath(ctx, apiVersion, kind, "")
		return err
	})
}

// Kubectl prepares a run of kubectl against this server.
func (s *Server) Kubectl(t testing.TB, args ...string) tools.Command {
	t.Helper()
	return tools.Kubectl.Command(t, args...).WithEnv(
		"KUBECONFIG="+s.Kubeconfig, "KUBECACHEDIR="+s.file("kubectl-cache"), "KUBERC=off")
}

// Version returns the server's release, such as "v1.34.3".
func (s *Server) Version(t testing.TB) string {
	t.Helper()
	var version struct{ GitVersion string }
	require.NoError(t, s.Get(t.Context(), "/version", &version))
	return version.GitVersion
}

func (s *Server) answers(path string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := s.fetch(ctx, path)
		return err
	}
}

func (s *Server) etcdFlags(clientURL, peerURL string) []string {
	return []string{
		"--data-dir=" + s.file("etcd"),
		"--listen-client-urls=" + clientURL,
		"--advertise-client-urls=" + clientURL,
		"--listen-peer-urls=" + peerURL,
		"--initial-advertise-peer-urls=" + peerURL,
		"--initial-cluster=default=" + peerURL,
		"--unsafe-no-fsync",
	}
}

func (s *Server) apiServerFlags(port daemon.Port, etcdURL string, options Options) []string {
	disabled := "MutatingAdmissionWebhook,ValidatingAdmissionWebhook" // Nothing here serves webhooks.
	if !slices.Contains(options.Controllers, ServiceAccounts) {
		disabled += ",ServiceAccount"
	}
	return []string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=" + daemon.Loopback,
		"--advertise-address=" + daemon.Loopback,
		"--endpoint-reconciler-type=none", // The other reconcilers refuse a loopback address.
		"--secure-port=" + port.String(),
		"--tls-cert-file=" + s.file(certificateFile),
		"--tls-private-key-file=" + s.file(keyFile),
		"--token-auth-file=" + s.file(tokenFile),
		"--authorization-mode=RBAC",
		"--service-account-issuer=" + s.URL,
		"--service-account-key-file=" + s.file(keyFile),
		"--service-account-signing-key-file=" + s.file(keyFile),
		"--service-cluster-ip-range=" + cmp.Or(options.ServiceRanges, "10.96.0.0/12"),
		"--allow-privileged",
		"--enable-priority-and-fairness=false",
		"--disable-admission-plugins=" + disabled,
	}
}

// componentFlags returns the flags that the controller manager and the scheduler share.
func (s *Server) componentFlags() []string {
	return []string{
		"--kubeconfig=" + s.Kubeconfig,
		"--secure-port=0",
		"--kube-api-qps=1000",
		"--kube-api-burst=1000",
		// A component exits if it cannot renew its leader lease in time. These long limits prevent that on a busy machine.
		"--leader-elect-lease-duration=10m",
		"--leader-elect-renew-deadline=9m",
	}
}

func (s *Server) file(name string) string {
	return filepath.Join(s.daemons.Dir, name)
}
