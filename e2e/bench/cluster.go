package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// reportOneCluster prints the CPU time and memory that it takes to render one cluster. Users need those
// figures to size Argo CD's repo-server.
func reportOneCluster(b bench, rounds int) error {
	plain, err := b.fleet(1)
	if err != nil {
		return err
	}
	built, err := b.kustomization(1)
	if err != nil {
		return err
	}
	jobs := []job{
		{label: "Plain manifests", args: []string{b.kascade, "render", plain}},
		{label: "A kustomization", args: []string{b.kascade, "render", "--pipeline", "default", built}},
	}
	costs, err := measure(rounds, jobs...)
	if err != nil {
		return err
	}
	fmt.Println("\n| One cluster as | CPU time | Memory |\n|---|---|---|")
	for i, j := range jobs {
		fmt.Printf("| %s | %.2f s | %d MiB |\n", j.label, costs[i].cpu.Seconds(), costs[i].bytes>>20)
	}
	return nil
}

// kustomization returns a fleet with a kustomization that lists its files.
func (w workspace) kustomization(clusters int) (string, error) {
	return w.once(fmt.Sprint("kustomization-", clusters), func(dir string) error {
		if err := w.writeFleet(clusters, dir); err != nil {
			return err
		}
		text := "resources:\n- " + strings.Join(filesOf(dir), "\n- ") + "\n"
		return writeFile(filepath.Join(dir, "kustomization.yaml"), []byte(strings.ReplaceAll(text, dir+"/", "")))
	})
}
