package remote

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/kascade/kascade/internal/diag"
)

// Scratch returns a new, empty folder on the cache's disk, and a function that removes it.
func (c *Cache) Scratch() (dir string, remove func(), err error) {
	if c.Dir == "" {
		return "", nil, diag.Errorf("you have no cache folder; name one with --cache")
	}
	for _, folder := range []string{recordFolder, contentFolder, scratchFolder} {
		if err == nil {
			err = os.MkdirAll(c.path(folder), 0o755)
		}
	}
	if err == nil {
		// GitLab CI can cache only folders inside the checkout. This .gitignore keeps the cache from showing up there as a
		// change.
		err = os.WriteFile(c.path(".gitignore"), []byte("*\n"), 0o644)
	}
	if err == nil {
		dir, err = os.MkdirTemp(c.path(scratchFolder), "")
	}
	if err != nil {
		return "", nil, diag.Errorf("the cache cannot be written (%w); name another folder with --cache", err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }, nil // a scratch folder that is left behind is never read
}

// Store records what a reference was resolved to. If the cache lacks that content, Store calls fill to write it into an
// empty folder. Readers never see a half-written entry.
func (c *Cache) Store(ref Ref, resolution Resolution, fill func(folder *os.Root) error) error {
	scratch, remove, err := c.Scratch()
	if err != nil {
		return err
	}
	defer remove()
	if !c.hasContent(resolution) {
		if err := c.storeContent(filepath.Join(scratch, "content"), resolution, fill); err != nil {
			return err
		}
	}
	data, err := json.MarshalIndent(record{ref.String(), resolution}, "", "  ")
	if err != nil {
		return err
	}
	key, draft := ref.canonical(), filepath.Join(scratch, "record")
	if err := os.WriteFile(draft, append(data, '\n'), 0o644); err != nil {
		return err
	}
	if err := os.Rename(draft, c.recordPath(key)); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.remember(key, resolution)
	return nil
}

func (c *Cache) storeContent(draft string, resolution Resolution, fill func(*os.Root) error) error {
	if err := os.Mkdir(draft, 0o755); err != nil {
		return err
	}
	folder, err := os.OpenRoot(draft)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(folder), folder.Close()); err != nil {
		return err
	}
	target := c.contentPath(resolution)
	// A folder cannot be renamed over a link or a file, which a damaged cache may have here.
	if info, err := os.Lstat(target); err == nil && !info.IsDir() {
		_ = os.Remove(target) // if this fails, the rename reports it
	}
	// The rename fails if another fetch has just stored the same content. That is not an error.
	if err := os.Rename(draft, target); err != nil && !c.hasContent(resolution) {
		return err
	}
	return nil
}
