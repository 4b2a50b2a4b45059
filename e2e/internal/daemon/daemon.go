// Package daemon runs server programs on loopback for the length of a test.
package daemon

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/subprocess"
)

// Loopback is the address on which the tests tell their servers to listen.
const Loopback = "127.0.0.1"

const (
	awaitLimit   = 5 * time.Minute
	pollInterval = 100 * time.Millisecond
	logTailBytes = 3000
)

// Group is the servers that make up one system, such as etcd and kube-apiserver. Start is not safe for
// concurrent use, so start every server before a test goes parallel.
type Group struct {
	// Dir is the servers' working directory, and holds their logs.
	Dir       string
	processes []*process
}

type process struct {
	name    string
	logPath string
	exited  chan struct{}
}

// Start runs a server until the test's clean-up. The test fails if it exits before that.
func (g *Group) Start(t testing.TB, name string, command tools.Command) {
	t.Helper()
	p := &process{name: name, logPath: filepath.Join(g.Dir, name+".log"), exited: make(chan struct{})}
	log, err := os.Create(p.logPath)
	require.NoError(t, err)
	cmd := exec.Command(command.Path, command.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.Dir, log, log
	cmd.Env = append(cmd.Environ(), command.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	subprocess.DieWithParent(cmd.SysProcAttr) // A panic or a timeout skips the clean-up.
	require.NoError(t, cmd.Start())
	require.NoError(t, log.Close())
	g.processes = append(g.processes, p)

	go func() {
		_ = cmd.Wait() // Any early exit fails the test, whatever the exit code is.
		close(p.exited)
	}()
	t.Cleanup(func() {
		if p.hasExited() {
			t.Errorf("%s exited early:\n%s", name, p.logTail())
			return
		}
		// The data is thrown away, so a graceful stop would only cost time.
		_ = cmd.Process.Kill()
		<-p.exited
	})
}

// Await polls until ready succeeds, and gives up at once if one of the servers exits.
func (g *Group) Await(t testing.TB, ready func(context.Context) error) {
	t.Helper()
	deadline := time.Now().Add(awaitLimit)
	for {
		err := ready(t.Context())
		if err == nil {
			return
		}
		for _, p := range g.processes {
			require.False(t, p.hasExited(), "%s exited while the test was waiting: %v", p.name, err)
		}
		if time.Now().After(deadline) {
			for _, p := range g.processes {
				t.Logf("the log of %s ends:\n%s", p.name, p.logTail())
			}
			t.Fatalf("gave up after %s: %v", awaitLimit, err)
		}
		time.Sleep(pollInterval)
	}
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) logTail() string {
	log, err := os.ReadFile(p.logPath)
	if err != nil {
		return err.Error()
	}
	return string(log[max(0, len(log)-logTailBytes):])
}

// Port is a TCP port on loopback.
type Port int

// FreePorts returns count ports that are free on loopback. It keeps each port open until all are chosen, so
// that no port is chosen twice.
func FreePorts(t testing.TB, count int) []Port {
	t.Helper()
	ports := make([]Port, count)
	for i := range ports {
		listener, err := net.Listen("tcp", Port(0).Address())
		require.NoError(t, err)
		defer func() { require.NoError(t, listener.Close()) }()
		ports[i] = Port(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func (p Port) String() string { return strconv.Itoa(int(p)) }

// Address returns the host and the port.
func (p Port) Address() string { return net.JoinHostPort(Loopback, p.String()) }
