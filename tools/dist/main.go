// Dist builds the release archives and the editor extension. Run it from the project's root directory, with "make
// dist". Equal source and an
// equal Go release give equal bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	mainPackage = "./cmd/rulebook"
	// checksumsFile is in the form that "sha256sum -c" reads.
	checksumsFile = "SHA256SUMS"
)

func main() {
	version := flag.String("version", "devel", "the version to stamp")
	outputDirectory := flag.String("out", "dist", "the directory to write to")
	flag.Parse()
	if err := writeRelease(*version, *outputDirectory, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func writeRelease(version, outputDirectory string, platforms []string) error {
	if len(platforms) == 0 {
		return errors.New("name at least one platform, such as linux/amd64")
	}
	if err := os.MkdirAll(outputDirectory, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	writeArtifact := func(name string, content []byte, err error) error {
		if err != nil {
			return err
		}
		fmt.Println(filepath.Join(outputDirectory, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		return os.WriteFile(filepath.Join(outputDirectory, name), content, 0o666)
	}
	for _, name := range platforms {
		goos, goarch, ok := strings.Cut(name, "/")
		if !ok {
			return fmt.Errorf("%q is not a platform such as linux/amd64", name)
		}
		if err := writeArtifact(platform{goos, goarch}.buildArchive(version)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if err := writeArtifact(packageExtension(version)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(outputDirectory, checksumsFile), []byte(sums.String()), 0o666)
}

type platform struct{ goos, goarch string }

func (p platform) buildArchive(version string) (name string, archive []byte, err error) {
	binary, err := p.compile(version)
	if err != nil {
		return "", nil, err
	}
	licenses, err := p.readLicenses()
	if err != nil {
		return "", nil, err
	}
	manual, err := readManual()
	if err != nil {
		return "", nil, err
	}
	archiveDirectory := fmt.Sprintf("rulebook-%s-%s-%s", strings.ReplaceAll(version, "/", "-"), p.goos, p.goarch)
	files := slices.Concat(manual, licenses)
	if p.goos == "windows" {
		archive, err = packZip(archiveDirectory, append(files, archiveEntry{"rulebook.exe", binary, 0o755}))
		return archiveDirectory + ".zip", archive, err
	}
	archive, err = packTar(archiveDirectory, append(files, archiveEntry{"rulebook", binary, 0o755}))
	return archiveDirectory + ".tar.gz", archive, err
}

func (p platform) compile(version string) ([]byte, error) {
	tempDirectory, err := os.MkdirTemp("", "rulebook-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(tempDirectory)
	binary := filepath.Join(tempDirectory, "rulebook")
	linkerFlags := "-s -w -buildid= -X rulebook/internal/app/cli.version=" + version
	_, err = p.runGo("build", "-trimpath", "-buildvcs=false", "-ldflags", linkerFlags, "-o", binary, mainPackage)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

func (p platform) runGo(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.goos, "GOARCH="+p.goarch, "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

func readManual() (files []archiveEntry, err error) {
	project := os.DirFS(".")
	for _, rootName := range []string{"README.md", "docs"} {
		err := fs.WalkDir(project, rootName, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return err
			}
			data, err := fs.ReadFile(project, name)
			files = append(files, archiveEntry{name, data, 0o644})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
