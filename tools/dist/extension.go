package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// extensionDirectory holds the Visual Studio Code extension, whose npm packages must be installed.
const extensionDirectory = "tools/vscode"

var semanticVersionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+`)

// packageExtension returns the name and the content of the extension's package. Its manifest has version 0.0.0 unless
// version starts with a semantic version, which is all that the format accepts.
func packageExtension(version string) (name string, content []byte, err error) {
	tempDirectory, err := os.MkdirTemp("", "rulebook-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(tempDirectory)
	name = "rulebook-" + strings.ReplaceAll(version, "/", "-") + ".vsix"
	manifestVersion := cmp.Or(semanticVersionPattern.FindString(strings.TrimPrefix(version, "v")), "0.0.0")
	command := exec.Command("npm", "exec", "--no", "--", "vsce", "package", manifestVersion,
		"--no-update-package-json", "--no-git-tag-version", "--no-dependencies", "--skip-license",
		"--allow-missing-repository", "--out", filepath.Join(tempDirectory, name))
	command.Dir = extensionDirectory
	command.Env = append(command.Environ(), fmt.Sprint("SOURCE_DATE_EPOCH=", modificationTime.AddDate(0, 0, 1).Unix()))
	if output, err := command.CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("vsce package: %w\n%s", err, output)
	}
	content, err = os.ReadFile(filepath.Join(tempDirectory, name))
	return name, content, err
}
