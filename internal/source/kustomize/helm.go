package kustomize

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/subprocess"
)

const (
	// HelmWrapper is a second name for this program. When the program is started under this name, it must only call
	// [RunHelm].
	HelmWrapper = "kascade-helm"

	helmProgram       = "helm"
	helmLimitVariable = "KASCADE_HELM_TIMEOUT"
)

// helmCommand returns the program that kustomize is to start as helm, and a function that cleans up. kustomize puts no
// time limit on helm, and lets the caller choose only the program's path. The path is therefore a link to this program,
// named [HelmWrapper], which runs helm under a limit.
func (b *build) helmCommand() (command string, remove func()) {
	program, err := os.Executable()
	if !b.EnableHelm || err != nil {
		return helmProgram, func() {}
	}
	if _, err := exec.LookPath(helmProgram); err != nil { // kustomize reports the missing helm if there is a chart
		return helmProgram, func() {}
	}
	dir, err := os.MkdirTemp("", HelmWrapper)
	if err != nil { // kustomize will then fail too, as it needs a temporary folder for helm
		return helmProgram, func() {}
	}
	remove = func() { _, _ = os.RemoveAll(dir), os.Unsetenv(helmLimitVariable) }
	link := filepath.Join(dir, HelmWrapper)
	if runtime.GOOS == "windows" {
		link += ".exe"
	}
	if os.Symlink(program, link) != nil { // Windows allows links only in developer mode
		return helmProgram, remove
	}
	_ = os.Setenv(helmLimitVariable, cmp.Or(b.Runner.Timeout, step.DefaultTimeout).String()) // fails only for a bad name
	return link, remove
}

// RunHelm runs helm within the time limit of the build that started this process. If helm fails, the error holds helm's
// stderr.
func RunHelm(ctx context.Context, arguments []string, stdout io.Writer) error {
	limit, err := time.ParseDuration(os.Getenv(helmLimitVariable))
	if err != nil {
		return diag.Errorf("%s is only for kascade's own use; run helm", HelmWrapper)
	}
	helm := subprocess.Program{Path: helmProgram, Arguments: arguments}
	ended, err := helm.Run(ctx, nil, subprocess.Limits{Time: limit, OutputBytes: manifest.MaxInputBytes})
	if err != nil {
		return err
	}
	if _, err := stdout.Write(ended.Stdout); err != nil || ended.Failure == "" {
		return err
	}
	return errors.New(cmp.Or(strings.TrimSpace(ended.Stderr), ended.Failure))
}
