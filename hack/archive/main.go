// Command archive packs the release archives and writes their checksums. `make dist` runs it.
//
// It stands in for tar, zip and sha256sum, which differ from one system to the next
// and record times and owners. Here the same files always give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	dir := flag.String("dir", "dist", "the folder that holds the programs in OS_ARCH, and gets the archives")
	version := flag.String("version", "", "the version in the archives' names")
	platforms := flag.String("platforms", "", "a list of OS_ARCH, with spaces between")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*dir, *version, strings.Fields(*platforms), flag.Args()); err != nil {
		log.Fatal("error: ", err)
	}
}

// release writes an archive for each platform, and one file of checksums. An archive holds the platform's
// programs, their licence notices, and the files and folders in sharedPaths.
func release(dir, version string, platforms, sharedPaths []string) error {
	shared, err := readAll(sharedPaths)
	if err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		programSuffix, extension, pack := "", ".tar.gz", packTarGz
		if strings.HasPrefix(platform, "windows_") {
			programSuffix, extension, pack = ".exe", ".zip", packZip
		}
		programs, err := readPrograms(filepath.Join(dir, platform), programSuffix)
		if err != nil {
			return err
		}
		folder := "kascade_" + version + "_" + platform
		members := slices.Concat(programs, shared)
		for i := range members {
			members[i].name = path.Join(folder, members[i].name)
		}
		var archive bytes.Buffer
		if err := pack(&archive, members); err != nil {
			return err
		}
		if err := write(filepath.Join(dir, folder+extension), archive.Bytes()); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive.Bytes()), folder+extension)
	}
	return write(filepath.Join(dir, "kascade_"+version+"_checksums.txt"), checksums.Bytes())
}

// readPrograms returns both programs, each with the two files that hack/notices wrote for it.
func readPrograms(dir, programSuffix string) ([]member, error) {
	var members []member
	for _, program := range []string{"kascade", "kascade-fn"} {
		for _, m := range []member{
			{name: program + programSuffix, mode: programMode},
			{name: program + ".licenses.txt", mode: fileMode},
			{name: program + ".cdx.json", mode: fileMode},
		} {
			var err error
			if m.content, err = os.ReadFile(filepath.Join(dir, m.name)); err != nil {
				return nil, err
			}
			members = append(members, m)
		}
	}
	return members, nil
}

func readAll(roots []string) ([]member, error) {
	var members []member
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		mode := fileMode
		if info.Mode()&0o100 != 0 {
			mode = programMode
		}
		content, err := os.ReadFile(name)
		members = append(members, member{name: filepath.ToSlash(name), mode: mode, content: content})
		return err
	}
	for _, root := range roots {
		if err := filepath.WalkDir(root, visit); err != nil {
			return nil, err
		}
	}
	return members, nil
}

func write(name string, content []byte) error {
	if err := os.WriteFile(name, content, fileMode); err != nil {
		return err
	}
	fmt.Println("wrote", name)
	return nil
}
