package remote

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/kascade/kascade/internal/diag"
)

// These are the folders of a cache. formatFolder holds the other three, and must get a new name when the cache's format
// changes.
const (
	formatFolder  = "v1"
	recordFolder  = "refs"
	contentFolder = "content"
	scratchFolder = "tmp"
)

// Cache is a folder of fetched charts, repositories and files. It never uses the network. Several goroutines and processes
// may use the same cache at once. Once a reference has been opened, it gives the same folder for the rest of the run.
type Cache struct {
	// Dir need not exist. If it is "", the cache is empty and cannot be filled.
	Dir string
	// Refresh makes a reference that can move, such as a branch, count as missing until it has been stored again.
	Refresh bool

	mutex  sync.Mutex
	opened map[Ref]string
	misses map[Ref]bool
}

// Resolution is what a reference meant when it was fetched.
type Resolution struct {
	// Version is the chart version, tag or commit that was chosen. A file has none.
	Version string `json:"version,omitempty"`
	// Identity identifies the content, for example by a digest or a commit. References with the same identity share one
	// folder.
	Identity string `json:"identity"`
	// Moves is set if the reference may mean other content tomorrow, as a branch or a version range may.
	Moves bool `json:"moves,omitempty"`
}

// record is the content of the JSON file that maps a reference to its [Resolution].
type record struct {
	// Ref is only for people who look into the cache.
	Ref string `json:"ref"`
	Resolution
}

// DefaultDir returns the cache's place in the user's cache folder, or "" if there is no such folder.
func DefaultDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "kascade")
}

// Folder returns the one folder in Dir that the cache writes to, or "" if there is no Dir.
func (c *Cache) Folder() string {
	if c.Dir == "" {
		return ""
	}
	return c.path()
}

// Open returns the folder that holds a reference's files, which the caller must not change. For a chart, it is the folder
// with Chart.yaml. If the cache lacks the reference, the error is a [diag.Unavailable].
func (c *Cache) Open(ref Ref) (dir string, err error) {
	key := ref.canonical()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if dir, found := c.opened[key]; found {
		return dir, nil
	}
	if resolution, found := c.recorded(key); found && (!c.Refresh || !resolution.Moves) {
		return c.remember(key, resolution), nil
	}
	if c.misses == nil {
		c.misses = map[Ref]bool{}
	}
	c.misses[key] = true
	return "", NotCached(ref)
}

var nouns = map[Kind]string{Git: "repository", OCI: "artifact", Chart: "chart", File: "file"}

// NotCached returns the error for a reference that the cache lacks.
func NotCached(ref Ref) *diag.Unavailable {
	return diag.UnavailableAt(diag.Position{}, "the %s %s is not in the cache; run kascade fetch", nouns[ref.Kind], ref.Address()).OfVersion(ref.Version)
}

// Misses returns the references that Open did not have, and that have not been stored since.
func (c *Cache) Misses() []Ref {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.SortedFunc(maps.Keys(c.misses), func(a, b Ref) int { return cmp.Compare(a.String(), b.String()) })
}

// Found returns how many references have been opened or stored.
func (c *Cache) Found() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.opened)
}

// remember marks a reference as opened, and returns its folder. The caller must hold the mutex.
func (c *Cache) remember(key Ref, resolution Resolution) (dir string) {
	if c.opened == nil {
		c.opened = map[Ref]string{}
	}
	delete(c.misses, key)
	c.opened[key] = c.contentPath(resolution)
	return c.opened[key]
}

// recorded returns what a reference was resolved to. A damaged entry counts as missing, so that the next fetch mends it.
func (c *Cache) recorded(key Ref) (Resolution, bool) {
	var r record
	if c.Dir == "" {
		return r.Resolution, false
	}
	data, err := os.ReadFile(c.recordPath(key))
	if err != nil || json.Unmarshal(data, &r) != nil {
		return r.Resolution, false
	}
	return r.Resolution, c.hasContent(r.Resolution)
}

// hasContent reports whether the content's folder exists. A link does not count: the cache may lie inside a checkout, where
// a committed link could lead a build to any folder.
func (c *Cache) hasContent(resolution Resolution) bool {
	info, err := os.Lstat(c.contentPath(resolution))
	return err == nil && info.IsDir()
}

func (c *Cache) recordPath(key Ref) string {
	parts := []string{string(key.Kind), key.URL, key.Name, key.Version, strconv.FormatBool(key.SkipSubmodules)}
	if key.Layer != "" { // An empty Layer adds no part, so that the records in existing caches keep their names.
		parts = append(parts, key.Layer)
	}
	return c.path(recordFolder, nameFor(parts...)+".json")
}

func (c *Cache) contentPath(resolution Resolution) string {
	return c.path(contentFolder, nameFor(resolution.Identity))
}

func (c *Cache) path(elements ...string) string {
	return filepath.Join(c.Dir, formatFolder, filepath.Join(elements...))
}

// nameFor hashes the texts into a file name. The name is safe whatever the texts hold, and shows no credentials.
func nameFor(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:20])
}
