package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var licenseFilePattern = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|attrib|patents|ofl)`)

// readLicenses returns the license files of Go, and of every package linked into the binary. Fonts are packages too.
func (p platform) readLicenses() ([]archiveEntry, error) {
	goRoot, err := p.runGo("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	packages, err := p.runGo("list", "-deps", "-f", format, mainPackage)
	if err != nil {
		return nil, err
	}
	var files []archiveEntry
	countByModule, seen := map[string]int{}, map[string]bool{}
	for line := range strings.Lines("go\t" + goRoot + "\t" + goRoot + "\n" + packages) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		module, moduleDirectory := fields[0], fields[1]
		// A package may have its own license, in addition to its module's.
		for dir := fields[2]; len(dir) >= len(moduleDirectory) && !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			licenses, err := readLicenseFiles(dir,
				path.Join("licenses", module, filepath.ToSlash(dir[len(moduleDirectory):])))
			if err != nil {
				return nil, err
			}
			files = append(files, licenses...)
			countByModule[module] += len(licenses)
		}
		if countByModule[module] == 0 {
			return nil, fmt.Errorf("%s has no license file in %s", module, moduleDirectory)
		}
	}
	return files, nil
}

func readLicenseFiles(dir, archiveDirectory string) (files []archiveEntry, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !licenseFilePattern.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, archiveEntry{path.Join(archiveDirectory, entry.Name()), data, 0o644})
	}
	return files, nil
}
