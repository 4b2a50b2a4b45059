package output

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

const (
	clusterFolder = "_cluster"
	// longestName leaves room for a hash and an extension within the 255 bytes that file systems allow.
	longestName = 230
	hashBytes   = 5
)

var (
	// A capital letter counts as unsafe, because macOS and Windows take Admin and admin for one file.
	unsafeCharacter = regexp.MustCompile(`[^a-z0-9._-]|^[._]|\.$`)
	windowsDevice   = regexp.MustCompile(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)
)

// pathOf returns an object's place in an output folder, with slashes.
func pathOf(id manifest.ID) string {
	folder := clusterFolder
	if id.Namespace != "" {
		folder = safeName(id.Namespace)
	}
	return folder + "/" + safeName(strings.ToLower(id.GroupKind.String())+"_"+id.Name) + ".yaml"
}

// safeName returns a name that every file system accepts. If the name has to be changed, a hash of the original is
// appended, so that two names such as Admin and admin never share a file.
func safeName(name string) string {
	safe := unsafeCharacter.ReplaceAllString(strings.ToLower(name), "_")
	if windowsDevice.MatchString(safe) {
		safe = "_" + safe
	}
	if safe == name && len(name) <= longestName && name[0] != '_' {
		return name
	}
	return fmt.Sprintf("%.*s+%.*x", longestName, safe, hashBytes, sha256.Sum256([]byte(name)))
}
