package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

// cluster is what the templates are filled in with. Each cluster has 228 objects.
type cluster struct{ Name, Namespace, Platform string }

// workspace makes the benchmark's inputs, each once, in a temporary folder.
type workspace struct {
	dir string
	// generator, if set, is a program that writes the fleets in place of the templates.
	generator string
}

// fleet returns a folder with one folder of manifests for each cluster.
func (w workspace) fleet(clusters int) (string, error) {
	return w.once(fmt.Sprint("fleet-", clusters), func(dir string) error { return w.writeFleet(clusters, dir) })
}

func (w workspace) once(name string, create func(path string) error) (string, error) {
	path := filepath.Join(w.dir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, create(path)
}

func (w workspace) writeFleet(clusters int, dir string) error {
	if w.generator != "" {
		return exec.Command(w.generator, strconv.Itoa(clusters), dir).Run()
	}
	templates := template.Must(template.ParseFS(templateFiles, "templates/*.tmpl"))
	for i := range clusters {
		name := fmt.Sprintf("c%04d", i)
		c := cluster{Name: name, Namespace: "clusters-" + name, Platform: []string{"KubeVirt", "AWS"}[i%2]}
		for _, t := range templates.Templates() {
			var text bytes.Buffer
			if err := t.Execute(&text, c); err != nil {
				return err
			}
			if err := writeFile(filepath.Join(dir, name, strings.TrimSuffix(t.Name(), ".tmpl")), text.Bytes()); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}

func filesOf(fleet string) []string {
	files, _ := filepath.Glob(filepath.Join(fleet, "*", "*.yaml")) // Glob fails only for a malformed pattern.
	return files
}

// oneFile returns the path of one file that holds all the manifests of a fleet.
func (w workspace) oneFile(clusters int) (string, error) {
	fleet, err := w.fleet(clusters)
	if err != nil {
		return "", err
	}
	return w.once(fmt.Sprintf("fleet-%d.yaml", clusters), func(path string) error {
		// Only one file is in memory at a time. The system reports a child's peak memory as at least that of this
		// process, so a large buffer here would inflate every later measurement.
		joined, err := os.Create(path)
		if err != nil {
			return err
		}
		for _, file := range filesOf(fleet) {
			data, readErr := os.ReadFile(file)
			_, writeErr := fmt.Fprintf(joined, "---\n%s", data)
			err = errors.Join(err, readErr, writeErr)
		}
		return errors.Join(err, joined.Close())
	})
}

// relabelled returns a fleet in which one HostedCluster has one label changed.
func (w workspace) relabelled(clusters int) (string, error) {
	return w.once(fmt.Sprint("relabelled-", clusters), func(dir string) error {
		if err := w.writeFleet(clusters, dir); err != nil {
			return err
		}
		path := filepath.Join(dir, "c0001", "hosted-cluster.yaml")
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return writeFile(path, bytes.Replace(data, []byte("team: storefront"), []byte("team: checkout"), 1))
	})
}

// kptPackage returns a fleet with a Kptfile that runs the five functions as exec steps.
func (w workspace) kptPackage(clusters int, kascade string) (string, error) {
	return w.once(fmt.Sprint("package-", clusters), func(dir string) error {
		kptfile := "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: fleet\npipeline:\n  mutators:\n"
		for _, name := range []string{"label-propagator", "affinity-label-sanitizer", "router-service-type", "restart-annotator", "owner-linker"} {
			kptfile += fmt.Sprintf("  - exec: %q\n", fmt.Sprintf("%q fn %s", kascade, name))
		}
		return errors.Join(w.writeFleet(clusters, dir), writeFile(filepath.Join(dir, "Kptfile"), []byte(kptfile)))
	})
}
