package step

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/program"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	// fullProgram is the name of the program that has every command. It is also the folder that holds our images in a
	// registry.
	fullProgram = "kascade"
	// smallProgram is the name of the program that has only the mutators.
	smallProgram = "kascade-fn"
)

// pick chooses a function as `kascade fn` does: by name, and failing that by the config's kind.
func (r *Runner) pick(name string, config *manifest.Object) (*krm.Function, error) {
	if name != "" {
		return r.Catalog.Named(name)
	}
	return r.Catalog.ForConfig(config)
}

// functionOfImage returns the function that an image of the form REGISTRY/kascade/FUNCTION:TAG@DIGEST names. For the
// image of the whole program, REGISTRY/kascade/kascade, the name is "" and isOurs is true.
func functionOfImage(image string) (name string, isOurs bool) {
	image, _, _ = strings.Cut(image, "@")
	folder, last := path.Split(image)
	name, _, _ = strings.Cut(last, ":")
	if name == "" || path.Base(folder) != fullProgram {
		return "", false
	}
	if name == fullProgram {
		return "", true
	}
	return name, true
}

// isNeighbour reports whether an image under REGISTRY/kascade/ is a third-party function, and not a misspelt one of
// ours. That is so if no function of ours has its name, and its config is in a third party's API group.
func (r *Runner) isNeighbour(name string, config *manifest.Object) bool {
	_, err := r.Catalog.Named(name)
	return name != "" && err != nil && config != nil && !slices.Contains([]string{"", krm.Group}, config.GroupKind().Group)
}

// functionOfCommand returns the function that a command names, if any, and the arguments left over.
func (r *Runner) functionOfCommand(d Declaration) (name string, rest []string, isOurs bool) {
	command, rest := program.NameOf(d.Exec[0]), d.Exec[1:]
	for _, function := range r.Catalog {
		if command == function.Name() || command == function.Kind() {
			name = function.Name()
		}
	}
	if command != fullProgram && command != smallProgram && (name == "" || isAnotherProgram(d)) {
		return "", nil, false
	}
	if len(rest) > 0 && rest[0] == "fn" {
		if rest = rest[1:]; len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
			name, rest = rest[0], rest[1:]
		}
	}
	return name, rest, true
}

// isAnotherProgram is called for a command that has the name of one of our functions, such as ./pipeline. It reports
// whether the file is a different program, and not a link to kascade or a copy of it. A command that is not installed
// counts as ours, since our functions run in this process and need no file.
func isAnotherProgram(d Declaration) bool {
	file, err := exec.LookPath(commandPath(d))
	if err != nil {
		return false
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return true
	}
	build, err := buildinfo.ReadFile(file)
	return err != nil || build.Main.Path+"/internal/step" != reflect.TypeFor[Runner]().PkgPath()
}

// commandPath returns a bare command as it is, to be found on PATH, and makes any other absolute.
func commandPath(d Declaration) string {
	command := d.Exec[0]
	if filepath.IsAbs(command) || filepath.Base(command) == command {
		return command
	}
	return filepath.Join(workspace.Absolute(d.Dir), command)
}
