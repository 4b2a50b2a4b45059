package argocd

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/kascade/kascade/e2e/internal/crds"
)

// isolatedVariable is set in the copy of the test program that runs in its own network namespace.
const isolatedVariable = "KASCADE_TEST_ISOLATED"

// Main is the TestMain of a package that starts Argo CD. It runs the tests in a network namespace that has
// only loopback, because the application controller serves its metrics on every address. That needs root.
//
// The namespace has no network access, so Main downloads the given modules first. Pass every Go module whose
// files the tests read, other than Argo CD's own.
func Main(m *testing.M, modules ...crds.Module) {
	code, err := run(m, append(modules, Module))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M, modules []crds.Module) (exitCode int, err error) {
	if isIsolated() {
		if err := bringUpLoopback(); err != nil {
			return 0, fmt.Errorf("bringing up the loopback interface: %w", err)
		}
		return m.Run(), nil
	}
	for _, module := range modules {
		if _, err := module.Download(); err != nil {
			return 0, err
		}
	}
	cmd := exec.Command(os.Args[0], os.Args[1:]...)
	cmd.Env = append(os.Environ(), isolatedVariable+"=true")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	err = runInNetworkNamespace(cmd)
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		return 0, fmt.Errorf("the Argo CD tests need a network namespace; run them as root on Linux: %w", err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

func isIsolated() bool { return os.Getenv(isolatedVariable) != "" }
