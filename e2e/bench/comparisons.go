package main

import (
	"bytes"
	"errors"
	"fmt"
)

// comparison is a job of kascade's, the job that it is timed against, and the targets that kascade must meet.
type comparison struct {
	ours, peer job
	// atMost is the highest ratio of our time to the peer's that meets the target.
	atMost float64
	// maxBytes is the highest peak of memory that our job may reach. Zero means that there is no such target.
	maxBytes int64
}

// part is a group of comparisons that can be run by name. Jobs with the same label are measured once.
type part struct {
	name string
	// prepare writes the input files, and returns the comparisons to run on them.
	prepare func(b bench) ([]comparison, error)
	// rounds is how many times each job runs. It is low for slow parts, and high where noise could decide the result.
	rounds int
}

var parts = []part{
	{"overlays", againstKustomize, 3},
	{"released", againstReleased, 5},
	{"start-up", startUp, 101},
	{"kubeconform", againstKubeconform, 21},
	{"yq", againstYq, 1},
	{"kpt", againstKpt, 1},
	{"framework", againstFramework, 3},
	{"lint-plan", againstRender, 3},
	{"scale-overlays", tenfoldOverlays, 1},
	{"scale-100", tenfoldFleet(100), 3},
	{"scale-1000", tenfoldFleet(1000), 2},
}

// bench is the workspace and the programs under test.
type bench struct {
	workspace
	kascade, kpt, kustomize, yq string
}

func (b bench) render(clusters int, path string) job {
	return job{label: fmt.Sprintf("`render`, %d clusters", clusters), args: []string{b.kascade, "render", path}}
}

func (b bench) lint(fleet string) job {
	return job{label: "`lint`, 100 clusters", args: []string{b.kascade, "lint", "--fail-on", "none", fleet}}
}

func (b bench) released() (string, error) {
	return b.once("released", func(path string) error {
		_, err := job{label: "hack/released.sh", args: []string{"../hack/released.sh", path}}.run(nil)
		return err
	})
}

func startUp(b bench) ([]comparison, error) {
	released, err := b.released()
	lintWith := func(label, program string) job {
		return job{label: label, args: []string{program, "lint", "--fail-on", "none", "../fixtures/demo/shop/cart.yaml"}}
	}
	return []comparison{{ours: lintWith("`lint`, one small file", b.kascade), peer: lintWith("the released `lint`", released), atMost: 5}}, err
}

func againstReleased(b bench) ([]comparison, error) {
	fleet, errFleet := b.fleet(100)
	released, err := b.released()
	peer := job{label: "the released `render`", args: []string{released, "render", fleet}}
	return []comparison{{b.render(100, fleet), peer, 0.7, 400e6}}, errors.Join(errFleet, err)
}

func againstYq(b bench) ([]comparison, error) {
	fleet, err := b.fleet(100)
	args := append([]string{b.yq, `.metadata.labels.team = "x"`}, filesOf(fleet)...)
	return []comparison{{ours: b.render(100, fleet), peer: job{label: "yq setting one label", args: args}, atMost: 0.5}}, err
}

func againstKpt(b bench) ([]comparison, error) {
	dir, err := b.kptPackage(10, b.kascade)
	peer := job{
		label: "`kpt fn render`, the same five functions as exec steps",
		args:  []string{b.kpt, "fn", "render", dir, "--allow-exec", "--output", "stdout"},
	}
	return []comparison{{ours: b.render(10, dir), peer: peer, atMost: 1.0 / 50}}, err
}

func againstFramework(b bench) ([]comparison, error) {
	fleet, err := b.fleet(10)
	if err != nil {
		return nil, err
	}
	list, errList := b.once("resource-list.yaml", func(path string) error {
		var text bytes.Buffer
		if _, err := (job{label: "kpt fn source", args: []string{b.kpt, "fn", "source", fleet}}).run(&text); err != nil {
			return err
		}
		return writeFile(path, text.Bytes())
	})
	noop, err := b.once("noop", func(path string) error {
		_, err := job{label: "go build", args: []string{"go", "build", "-o", path, "./bench/noop"}}.run(nil)
		return err
	})
	ours := job{label: "`fn pipeline`, 10 clusters", args: []string{b.kascade, "fn", "pipeline"}, stdin: list}
	peer := job{label: "a `kyaml/fn/framework` function that changes nothing", args: []string{noop}, stdin: list}
	return []comparison{{ours: ours, peer: peer, atMost: 1.0 / 3}}, errors.Join(errList, err)
}

func againstRender(b bench) ([]comparison, error) {
	before, errBefore := b.fleet(100)
	after, err := b.relabelled(100)
	plan := job{
		label: "`plan`, 100 clusters, one label changed",
		args:  []string{b.kascade, "plan", "--pipeline", "default", "--fail-on", "none", before, after},
	}
	return []comparison{{b.lint(before), b.render(100, before), 1.5, 0}, {plan, b.render(100, before), 2.5, 2 << 30}}, errors.Join(errBefore, err)
}

// scaling compares a job with the same job on a tenth of the input.
func scaling(large, small job) comparison { return comparison{ours: large, peer: small, atMost: 12} }

func tenfoldFleet(clusters int) func(bench) ([]comparison, error) {
	return func(b bench) ([]comparison, error) {
		var errs error
		render := func(clusters int) (ofFolder, ofFile job) {
			folder, errFolder := b.fleet(clusters)
			file, errFile := b.oneFile(clusters)
			errs = errors.Join(errs, errFolder, errFile)
			ofFile = b.render(clusters, file)
			ofFile.label += " in one file"
			return b.render(clusters, folder), ofFile
		}
		large, largeFile := render(clusters)
		small, smallFile := render(clusters / 10)
		return []comparison{scaling(large, small), scaling(largeFile, smallFile)}, errs
	}
}
