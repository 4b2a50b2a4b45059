// Package tools finds and runs the real programs that the end-to-end tests use.
//
// A missing program fails the test. A skip would let a broken set-up pass.
package tools

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

// FolderVariable names the environment variable that moves the tools folder
// away from .tools in the repository. The Makefile sets it from TOOLS.
const FolderVariable = "KASCADE_TOOLS"

// Program is an executable that make builds or installs.
type Program string

// These are the programs that the tests run. Kascade is in the repository's bin folder, and the others are in
// the tools folder. Find never searches PATH, which may hold other versions.
const (
	Kascade           Program = "kascade"
	Kpt               Program = "kpt"
	Kustomize         Program = "kustomize"
	Kubeconform       Program = "kubeconform"
	Etcd              Program = "etcd"
	APIServer         Program = "kube-apiserver"
	ControllerManager Program = "kube-controller-manager"
	Scheduler         Program = "kube-scheduler"
	Kubectl           Program = "kubectl"
	Helm              Program = "helm"
	Helm3             Program = "helm3"
	ArgoCD            Program = "argocd"
	Flux              Program = "flux"
	Redis             Program = "redis-server"
	Actionlint        Program = "actionlint"
	Yq                Program = "yq"
)

// Find returns the program's absolute path, or an error that says how to install it.
func (p Program) Find() (string, error) {
	root := testfile.Root()
	folder, target := filepath.Join(root, "bin"), "build"
	if p != Kascade {
		folder, target = filepath.Join(toolsFolder(root), "bin"), "tools"
	}
	path, err := exec.LookPath(filepath.Join(folder, string(p)))
	if err != nil {
		return "", fmt.Errorf("%s is not in %s: run `make %s` in %s", p, folder, target, root)
	}
	return path, nil
}

// Path is like Find, but fails the test if the program is missing.
func (p Program) Path(t testing.TB) string {
	t.Helper()
	path, err := p.Find()
	require.NoError(t, err)
	return path
}

// Command prepares a run of the program.
func (p Program) Command(t testing.TB, args ...string) Command {
	t.Helper()
	return Command{Path: p.Path(t), Args: args}
}

// toolsFolder returns the folder that KASCADE_TOOLS names, by default .tools. A relative path starts at the
// repository's root, as it does for make.
func toolsFolder(root string) string {
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		folder = ".tools"
	}
	if filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(root, folder)
}

// WithOnPath lets the command start programs by their bare names.
func (c Command) WithOnPath(t testing.TB, programs ...Program) Command {
	t.Helper()
	var folders []string
	for _, program := range programs {
		folders = append(folders, filepath.Dir(program.Path(t)))
	}
	return c.WithEnv("PATH=" + strings.Join(append(folders, os.Getenv("PATH")), string(os.PathListSeparator)))
}

// WithHelmHome has Helm keep its settings, cache and plugins in a folder, and read none of this machine's.
func (c Command) WithHelmHome(dir string) Command {
	return c.WithEnv("HELM_DATA_HOME="+dir, "HELM_CONFIG_HOME="+dir, "HELM_CACHE_HOME="+dir, "HELM_PLUGINS="+filepath.Join(dir, "plugins"))
}

// BuildWithPlugins installs kascade's functions as kustomize's legacy plugins, and prepares a kustomize build that can run them.
func BuildWithPlugins(t testing.TB) Command {
	t.Helper()
	home := t.TempDir()
	Kascade.Command(t, "install", "kustomize-plugins", home).MustRun(t)
	return Kustomize.Command(t, "build", "--enable-alpha-plugins").WithEnv("KUSTOMIZE_PLUGIN_HOME=" + home)
}
