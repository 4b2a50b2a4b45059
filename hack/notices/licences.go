package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|unlicense|copying)([._-].*)?$`)
	// noticeName matches files such as NOTICE, which some licences require to be shipped with the code.
	noticeName = regexp.MustCompile(`(?i)^(notice|patents|copyright)(\.(txt|md))?$`)
)

const licencesIntro = `%s %s holds code from Go's standard library (%s) and from the Go modules below.
Each text follows the list of the files that have it, as MODULE@VERSION/FILE.
The modules are not modified. "go mod download -json MODULE@VERSION" fetches the source of one.
`

// writeLicences prints the licences and notices of a program's dependencies. Many modules have the same text,
// so each text is printed once, under a list of the files that have it.
func writeLicences(w io.Writer, p program) error {
	var texts []string
	holders := map[string][]string{}
	for _, m := range p.dependencies {
		files, err := legalFiles(m)
		if err != nil {
			return err
		}
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			text := strings.Trim(string(content), "\r\n")
			if holders[text] == nil {
				texts = append(texts, text)
			}
			name, isInside := strings.CutPrefix(file, m.Dir+string(filepath.Separator))
			if !isInside {
				name = filepath.Base(file)
			}
			holders[text] = append(holders[text], m.Path+"@"+m.Version+"/"+filepath.ToSlash(name))
		}
	}
	fmt.Fprintf(w, licencesIntro, p.name, p.own.Version, standardLibrary)
	rule := strings.Repeat("=", 80)
	for _, text := range texts {
		fmt.Fprintf(w, "\n%s\n%s\n%s\n\n%s\n", rule, strings.Join(holders[text], "\n"), rule, text)
	}
	return nil
}

// legalFiles returns the paths of a module's licence and notice files. It looks in the folder of each linked package
// and in every folder up to the module's root, since a module may hold other people's code under another licence.
func legalFiles(m *module) ([]string, error) {
	dirs := map[string]bool{m.Dir: true}
	for _, dir := range m.packageDirs {
		for ; len(dir) > len(m.Dir); dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	if m.Path == standardLibrary && filepath.Base(m.Dir) == "libexec" {
		dirs[filepath.Dir(m.Dir)] = true // Homebrew puts Go's licence in the parent of GOROOT.
	}
	var files []string
	hasLicence := false
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() || slices.Contains([]string{".go", ".sh"}, filepath.Ext(name)) {
				continue
			}
			if isLicence := licenceName.MatchString(name); isLicence || noticeName.MatchString(name) {
				files, hasLicence = append(files, filepath.Join(dir, name)), hasLicence || isLicence
			}
		}
	}
	if !hasLicence {
		return nil, fmt.Errorf("%s@%s has no licence file in %s, so it cannot be shipped; use a copy that has one, or drop it", m.Path, m.Version, m.Dir)
	}
	return files, nil
}
