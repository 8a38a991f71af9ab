package asset

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/svg"
)

// A readFunc reads a file by its path relative to the SVG that links to it.
type readFunc func(path string) (name string, data []byte, err error)

func rejectLinkedFile(path string) (string, []byte, error) {
	return "", nil, fmt.Errorf("%s is outside the file", path)
}

// decodeSVG sanitizes an SVG, embeds the images that it links to, and removes its private content.
func decodeSVG(name string, data []byte, readLinked readFunc) (loadedImage, error) {
	root, err := svg.Parse(data)
	switch {
	case len(data) == 0:
		return loadedImage{}, fmt.Errorf("%s is empty", name)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return loadedImage{}, fmt.Errorf("%s is a Git LFS pointer, not the image itself; run git lfs pull", name)
	case errors.Is(err, svg.ErrNotSVG):
		return loadedImage{}, fmt.Errorf("%s is not a PNG, JPEG, GIF, WebP or SVG image", name)
	case err != nil:
		return loadedImage{}, newCorruptError(name, "svg", err)
	}
	var nestedFeatures []string
	embedded := map[string]*doc.Asset{}
	features := svg.Sanitize(root, func(address string) (string, error) {
		image, err := loadLinkedImage(address, readLinked)
		if err != nil {
			return "", err
		}
		nestedFeatures = append(nestedFeatures, image.UnsupportedFeatures...)
		address = encodeDataURL(image.MediaType, image.source)
		embedded[address] = image.Asset
		return address, nil
	})
	width, height := svg.NormalizeSize(root)
	source := root.Encode()
	if err := svg.NewDocument(root).CheckExpansion(); err != nil {
		return loadedImage{}, fmt.Errorf("%s is too complex: %w", name, err)
	}
	// encodeEdition redacts a copy of the tree, so that either edition omits what only the other one uses.
	encodeEdition := func(withSecrets bool) (a *doc.Asset, hasSecrets bool) {
		root, _ := svg.Parse(source) // source was encoded from a valid tree.
		hasSecrets = !withSecrets && svg.RemoveSecrets(root)
		for n := range root.All() {
			if image := embedded[n.Get("href")]; image != nil {
				if hasSecrets = hasSecrets || image.WithSecrets != nil; withSecrets && image.WithSecrets != nil {
					image = image.WithSecrets
				}
				data, _ := image.Read() // A linked image is in memory.
				n.Set("href", encodeDataURL(image.MediaType, data))
			}
		}
		svg.NewDocument(root).Redact()
		published, digest := root.Encode(), sha256.Sum256(source)
		if hasSecrets && !withSecrets {
			digest = sha256.Sum256(published)
		}
		a = newAsset(name, "image/svg+xml", digest, published)
		a.Width, a.Height = int(math.Ceil(width)), int(math.Ceil(height))
		a.PrintWidth, a.PrintHeight = width*pointsPerPixel, height*pointsPerPixel
		a.UnsupportedFeatures = slices.Concat(features, nestedFeatures)
		return a, hasSecrets
	}
	a, hasSecrets := encodeEdition(false)
	if hasSecrets {
		a.WithSecrets, _ = encodeEdition(true)
	}
	return loadedImage{a, source}, nil
}

// loadLinkedImage decodes the image at address. That image cannot link to files itself.
func loadLinkedImage(address string, readLinked readFunc) (loadedImage, error) {
	name, data, err := embeddedName, []byte(nil), error(nil)
	if IsEmbedded(address) {
		data, err = decodeDataURL(address)
	} else if u, urlErr := url.Parse(address); urlErr != nil || u.Scheme+u.Host != "" ||
		strings.HasPrefix(u.Path, "/") {
		err = fmt.Errorf("%.80s is outside the project", address)
	} else {
		name, data, err = readLinked(filepath.FromSlash(u.Path))
	}
	if err != nil {
		return loadedImage{}, err
	}
	return decodeImage(name, data, rejectLinkedFile)
}

// embeddedName is the name of an image in a data: URL.
const embeddedName = "this embedded picture"

// IsEmbedded reports whether address is a data: URL.
func IsEmbedded(address string) bool { return strings.HasPrefix(address, "data:") }

// DecodeEmbedded is Decode for a data: URL.
func DecodeEmbedded(address string) (*doc.Asset, error) {
	data, err := decodeDataURL(address)
	if err != nil {
		return nil, err
	}
	return Decode(embeddedName, data)
}

func encodeDataURL(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}

func decodeDataURL(address string) ([]byte, error) {
	header, payload, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(payload); err == nil { // Browsers, too, keep a % that starts no escape.
		payload = unescaped
	}
	if !strings.HasSuffix(header, ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(payload), ""), "="))
	if err != nil {
		return nil, errors.New(embeddedName + " is not valid base64")
	}
	return data, nil
}
