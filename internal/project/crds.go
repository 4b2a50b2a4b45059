package project

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/source"
)

// readCRDs adds the CRDs that the config file names to those of the flags. Call it after applyWorld.
func (t *Tree) readCRDs() error {
	paths := map[string][]string{"": t.Config.CRDs}
	names := []string{""}
	for _, cluster := range t.Config.Clusters {
		paths[cluster.Name], names = cluster.CRDs, append(names, cluster.Name)
	}
	top := t.patternStart()
	files := t.filesUnder(top)
	given, read := source.GivenCRDs{"": slices.Clone(t.Options.CRDs[""])}, source.GivenCRDs{}
	for _, name := range names {
		for _, path := range paths[name] {
			if read[path] == nil {
				crds, err := source.ReadCRDs(files, filepath.Join(top, path))
				if err != nil {
					return err
				}
				read[path] = crds
			}
			given[name] = append(given[name], read[path]...)
		}
	}
	t.Options.CRDs = given
	return nil
}

// readCRDs reads the CRDs that each side's config file names. Only an error on the later side is returned. The earlier side
// may lack a folder that Git ignores or that the change adds, so on an error it takes the later side's CRDs.
func (c *Change) readCRDs() error {
	if err := c.After.readCRDs(); err != nil {
		return err
	}
	if c.Before.readCRDs() != nil {
		c.Before.Options.CRDs = c.After.Options.CRDs
	}
	return nil
}
