package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"text/template"

	"github.com/kascade/kascade/internal/fixture/testgit"
)

// apps is the number of applications in the base. Each has four objects.
const apps = 10

// overlays is a base with many overlays, before and after one overlay got another image.
type overlays struct {
	count int
	// before and after are the folders of the two versions. after is also a Git work tree, whose HEAD has the files of before.
	before, after string
	// list is the path of a file that names each overlay's folder, one to a line.
	list string
}

func (w workspace) overlays(count int) (overlays, error) {
	dir := filepath.Join(w.dir, fmt.Sprint("overlays-", count))
	o := overlays{count, filepath.Join(dir, "before"), filepath.Join(dir, "after"), filepath.Join(dir, "list")}
	_, err := w.once(filepath.Base(dir), func(string) error { return o.write() })
	return o, err
}

func (o overlays) write() (err error) {
	templates := template.Must(template.ParseFS(templateFiles, "templates/overlays/*"))
	fill := func(name, value string) string {
		var text bytes.Buffer
		err = errors.Join(err, templates.ExecuteTemplate(&text, name, value))
		return text.String()
	}
	files, folders := map[string]string{"base/kustomization.yaml": "resources:\n"}, make([]string, o.count)
	for i := range apps {
		name := fmt.Sprint("app-", i)
		files["base/"+name+".yaml"] = fill("app.yaml.tmpl", name)
		files["base/kustomization.yaml"] += "- " + name + ".yaml\n"
	}
	for i := range folders {
		name := fmt.Sprintf("tenant-%04d", i)
		folders[i] = "overlays/" + name
		files[folders[i]+"/kustomization.yaml"] = fill("overlay.yaml.tmpl", name)
	}
	for path, text := range files {
		err = errors.Join(err, writeFile(filepath.Join(o.before, path), []byte(text)), writeFile(filepath.Join(o.after, path), []byte(text)))
	}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message", "Add the overlays"}} {
		if output, gitErr := testgit.Command(o.after, args...).CombinedOutput(); gitErr != nil {
			return fmt.Errorf("git %s: %w\n%s", args[0], errors.Join(err, gitErr), output)
		}
	}
	changed := folders[1] + "/kustomization.yaml"
	return errors.Join(err,
		writeFile(filepath.Join(o.after, changed), []byte(strings.Replace(files[changed], "1.1.0", "1.2.0", 1))),
		writeFile(o.list, []byte(strings.Join(folders, "\n")+"\n")))
}

// jobsOn returns three jobs on the overlays: kascade lint, kascade plan --base HEAD, and kascade plan BEFORE AFTER.
func (b bench) jobsOn(o overlays) (lint, planBase, planFolders job) {
	run := func(label string, args ...string) job {
		return job{label: fmt.Sprintf(label, o.count), args: append(append([]string{b.kascade}, args...), "--fail-on", "none"), dir: o.after}
	}
	return run("`lint`, %d overlays", "lint", "."),
		run("`plan --base`, one of %d overlays changed", "plan", "--base", "HEAD", "."),
		run("`plan` of two folders, one of %d overlays changed", "plan", o.before, o.after)
}

func againstKustomize(b bench) ([]comparison, error) {
	o, err := b.overlays(200)
	lint, planBase, planFolders := b.jobsOn(o)
	peer := job{
		label: "`kustomize build` of each, one process to a core", stdin: o.list, dir: o.after,
		args: []string{"xargs", "-n", "1", "-P", strconv.Itoa(runtime.NumCPU()), b.kustomize, "build"},
	}
	return []comparison{{ours: lint, peer: peer, atMost: 0.6}, {ours: planBase, peer: peer, atMost: 0.1}, {ours: planFolders, peer: peer, atMost: 0.1}}, err
}

func tenfoldOverlays(b bench) ([]comparison, error) {
	small, errSmall := b.overlays(200)
	large, errLarge := b.overlays(2000)
	lint, planBase, planFolders := b.jobsOn(small)
	largeLint, largeBase, largeFolders := b.jobsOn(large)
	return []comparison{scaling(largeLint, lint), scaling(largeBase, planBase), scaling(largeFolders, planFolders)}, errors.Join(errSmall, errLarge)
}
