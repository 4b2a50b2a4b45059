// Bench times kascade against its peers, as ratios within one run, and prints the tables of
// docs/performance.md. Run it from e2e/, or through make bench.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/e2e/internal/tools"
)

// clusterPart is the name by which the command line asks for reportOneCluster's table. It is not in parts,
// since that table compares kascade with no peer.
const clusterPart = "cluster"

func main() {
	var w workspace
	rounds := flag.Int("rounds", 0, "how often to run each command, in place of each part's own number; the median counts")
	flag.StringVar(&w.generator, "generator", "", "a `program` that takes CLUSTERS DIR and writes a fleet, in place of the built-in one")
	flag.StringVar(&w.dir, "keep", "", "a `folder` in which to keep the inputs, for a profile or the next run")
	flag.Parse()
	if err := run(w, max(*rounds, 0), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run measures the parts with the given names, or all of them.
func run(w workspace, rounds int, names []string) error {
	names, err := chosen(names)
	if err != nil {
		return err
	}
	if w.dir == "" {
		if w.dir, err = os.MkdirTemp("", "kascade-bench-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(w.dir) }()
	}
	b, err := newBench(w)
	if err != nil {
		return err
	}
	fmt.Println("| kascade | Cost | Against | Cost | Ratio of times | Target |\n|---|---|---|---|---|---|")
	for _, p := range parts {
		if !slices.Contains(names, p.name) {
			continue
		}
		if err := p.report(b, cmp.Or(rounds, p.rounds)); err != nil {
			return err
		}
	}
	if !slices.Contains(names, clusterPart) {
		return nil
	}
	return reportOneCluster(b, cmp.Or(rounds, 5))
}

// chosen returns the names of the parts to run, which are all parts if names is empty. An unknown name is an error.
func chosen(names []string) ([]string, error) {
	var known []string
	for _, p := range parts {
		known = append(known, p.name)
	}
	known = append(known, clusterPart)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no part %q; use %s", name, strings.Join(known, ", "))
		}
	}
	if len(names) == 0 {
		return known, nil
	}
	return names, nil
}

func newBench(w workspace) (b bench, errs error) {
	find := func(program tools.Program) string {
		path, err := program.Find()
		errs = errors.Join(errs, err)
		return path
	}
	w.dir, errs = filepath.Abs(w.dir)
	b = bench{w, find(tools.Kascade), find(tools.Kpt), find(tools.Kustomize), find(tools.Yq)}
	return b, errs
}

func (p part) report(b bench, rounds int) error {
	comparisons, err := p.prepare(b)
	if err != nil {
		return err
	}
	var jobs []job
	place := func(j job) int { return slices.IndexFunc(jobs, func(other job) bool { return other.label == j.label }) }
	for _, c := range comparisons {
		for _, j := range []job{c.ours, c.peer} {
			if place(j) < 0 {
				jobs = append(jobs, j)
			}
		}
	}
	costs, err := measure(rounds, jobs...)
	if err != nil {
		return err
	}
	for _, c := range comparisons {
		c.print(costs[place(c.ours)], costs[place(c.peer)])
	}
	return nil
}

func (c comparison) print(ours, peer cost) {
	measured := ours.time.Seconds() / peer.time.Seconds()
	target := fmt.Sprintf("at most %.2g", c.atMost)
	if c.maxBytes > 0 {
		target += fmt.Sprintf(", in %d MiB", c.maxBytes>>20)
	}
	if measured > c.atMost || c.maxBytes > 0 && ours.bytes > c.maxBytes {
		target += ": **missed**"
	}
	fmt.Printf("| %s | %s | %s | %s | %.3g | %s |\n", c.ours.label, ours, c.peer.label, peer, measured, target)
}
