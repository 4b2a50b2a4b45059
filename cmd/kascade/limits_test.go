package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

const thing = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\nspec:\n  text: some text\n"

// numbered repeats a format count times. In the format, %[1]d is the number of the copy.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func longAliases(length, times int) string {
	return thing + "  long: &s " + strings.Repeat("x", length) + "\n  uses: [" + strings.Repeat("*s,", times) + "]\n"
}

func manyFiles(count int, text string) remotetest.Files {
	files := remotetest.Files{}
	for i := range count {
		files[fmt.Sprint(i, ".yaml")] = strings.Replace(text, "name: a", fmt.Sprint("name: a", i), 1)
	}
	return files
}

func kustomizing(resource, steps string) remotetest.Files {
	return remotetest.Files{"a.yaml": resource, "kustomization.yaml": "resources: [a.yaml]\n" + steps}
}

// diamond returns a chain of kustomizations in which each level includes the next one twice, through two
// overlays. The work of a build therefore doubles with each level.
func diamond(levels int) remotetest.Files {
	files := remotetest.Files{"kustomization.yaml": "resources: [level0]\n"}
	for i := range levels {
		files[fmt.Sprintf("level%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../left%[1]d, ../right%[1]d]\n", i)
		for _, side := range []string{"left", "right"} {
			files[fmt.Sprintf("%s%d/kustomization.yaml", side, i)] = fmt.Sprintf("namePrefix: %s\nresources: [../level%d]\n", side, i+1)
		}
	}
	for name, text := range kustomizing(thing, "") {
		files[fmt.Sprintf("level%d/%s", levels, name)] = text
	}
	return files
}

func TestEachLimitEndsTheRunUnderAMemoryCap(t *testing.T) {
	build, _ := debug.ReadBuildInfo()
	if runtime.GOOS != "linux" || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("only Linux enforces the cap, and the race detector maps more than it allows")
	}
	const perDocument, inAll, memory = "10 values or 200 bytes for each byte", "one million values or 32 MiB in all", "256 MiB plus"
	tower := thing + "  a: " + shorthand.AliasTower(6) + "\n"
	every, renderOnly := []string{"render in", "lint in", "plan before in"}, []string{"render in"}
	for name, c := range map[string]struct {
		files    remotetest.Files
		limit    string
		commands []string
	}{
		"nested aliases":          {manyFiles(1, tower), perDocument, every},
		"aliases of a long text":  {manyFiles(1, longAliases(100_000, 10_000)), perDocument, every},
		"aliases in many files":   {manyFiles(40, longAliases(10_000, 190)), inAll, every},
		"aliases under kustomize": {kustomizing(tower, ""), perDocument, every},
		"nesting":                 {manyFiles(1, thing+"  a: "+strings.Repeat("[", 100_000)), "500 levels", every},
		"a diamond of bases":      {diamond(30), "10000 bases", every},
		"replacements": {kustomizing(thing, "replacements:\n"+numbered(40, "- source: {kind: Thing, fieldPath: spec}\n"+
			"  targets: [{select: {kind: Thing}, fieldPaths: [spec.c%[1]d], options: {create: true}}]\n")), memory, renderOnly},
		"copies in a JSON patch": {kustomizing(thing, "patches:\n- target: {kind: Thing}\n  patch: |\n"+
			numbered(40, "    - {op: copy, from: /spec, path: /spec/c%[1]d}\n")), memory, renderOnly},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testfile.WriteAll(t, filepath.Join(dir, "before"), manyFiles(1, thing))
			testfile.WriteAll(t, filepath.Join(dir, "in"), c.files)
			for _, command := range c.commands {
				const capKiB = 768 << 10
				cmd := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("ulimit -d %d && exec kascade %s", capKiB, command))
				// GOMAXPROCS keeps the number of threads low, since each thread's stack counts against the memory cap.
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOMAXPROCS=2")
				output, _ := cmd.CombinedOutput()
				assert.Equal(t, 2, cmd.ProcessState.ExitCode(), command)
				assert.Contains(t, string(output), "limit of "+c.limit, command)
			}
		})
	}
}
