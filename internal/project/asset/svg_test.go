package asset

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/source"
)

func TestSVGIsSanitized(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{"dot.png": encodeSamples(t)["png"],
		"map.svg": []byte(`<?xml version="1.0" encoding="iso-8859-1"?>
		<?xml-stylesheet href="https://example.org/a.css"?>
		<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>
		<svg xmlns="&ns;" xmlns:l="http://www.w3.org/1999/xlink"
		xmlns:h="http://www.w3.org/1999/xhtml" width="2in" viewBox="0 0 20 10" onload="alert(1)">
		<script>alert(2)</script><h:script>alert(3)</h:script><foreignObject><h:iframe/></foreignObject>
		<a l:href="javascript:alert(4)">
		<rect id="kept" fill="url(#kept)" style="fill:url(https://example.org/b);stroke:\75rl(//example.org/c)"/>
		<set attributeName="href" to="javascript:alert(5)"/></a><style>@import url(https://example.org/d);</style>
		<use href="https://example.org/e#f"/><image href="https://example.org/g.png"/><image l:href="dot.png"/>
		<image href="../beyond.png"/>
		<text>caf` + "\xE9" + ` &lt;b></text></svg>`)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	root, _ := source.OpenRoot(dir)
	a, err := Load(root, filepath.Join(dir, "map.svg"))
	if err != nil {
		t.Fatal(err)
	}
	data, _ := a.Read()
	for _, removed := range []string{"alert", "script", "iframe", "url(http", `\75`, "example.org/a", "example.org/e",
		"example.org/g",
		"@import", "beyond"} {
		if bytes.Contains(data, []byte(removed)) {
			t.Errorf("%s is still in %s", removed, data)
		}
	}
	for _, kept := range []string{`fill="url(#kept)"`, `xlink:href="data:image/png;base64,`, "café &lt;b&gt;"} {
		if !bytes.Contains(data, []byte(kept)) {
			t.Errorf("%s is not in %s", kept, data)
		}
	}
	for _, feature := range []string{
		"onload", "<script>", "<foreignObject>", "<set>", "@import", "g.png", "beyond.png",
	} {
		if !strings.Contains(strings.Join(a.UnsupportedFeatures, "\n"), feature) {
			t.Errorf("%s is not among %q", feature, a.UnsupportedFeatures)
		}
	}
	if width, height := a.Size(); width != 144 || height != 72 {
		t.Errorf("it is %g × %g pt", width, height)
	}
}

func decodeSVGBody(t *testing.T, body string) *doc.Asset {
	t.Helper()
	return decodeValid(t, []byte(`<svg viewBox="0 0 100 100" content="zzsource">`+body+`</svg>`))
}

func TestSVGHasNoHiddenContent(t *testing.T) {
	t.Parallel()
	photo := encodeDataURL("image/jpeg", addPrivateData(t, "jpeg", encodeSamples(t)["jpeg"]))
	for _, body := range []string{
		`<!-- zz --><metadata>zz</metadata><title>zz</title><desc>zz</desc>`,
		`<g id="zzlayer" class="zzclass" data-name="zz" aria-label="zz" style="/* zz */fill:red"><circle r="9"/></g>`,
		`<g display="none"><text>zz</text></g>`,
		`<g style="display: NONE"><text style="display:inline">zz</text></g>`,
		`<style>/* zz */ g > .st1 { display: none }</style><g><text class="st1">zz</text></g>`,
		`<g visibility="hidden"><text>zz<tspan visibility="visible">shown</tspan></text></g>`,
		`<g opacity="0"><text>zz</text></g><text fill="none">zz</text><text font-size="0">zz</text>`,
		`<text>shown<tspan display="none">zz</tspan></text>`,
		`<defs><text id="a">zz</text><use href="#a"/></defs><symbol id="b"><text>zz</text></symbol>`,
		`<g display="none"><use href="#a"/></g><defs><text id="a">zz</text></defs>`,
		`<g display="none" id="a"><text>zz</text></g><use href="#a"/>`,
		`<g transform="translate(300)"><text y="50"><tspan x="0" y="50">zz</tspan></text></g>`,
		`<path d="M0 -90h20v20z" fill="zz"/><rect x="200" width="9" height="9" fill="zz"/>`,
		`<g class="GM"><text>zz</text></g><text class="label secret">zz</text>`,
		`<defs><text id="a">zz</text></defs><use class="secret" href="#a"/>`,
		`<image width="9" height="9" href="` + photo + `"/>`,
	} {
		published := readPublished(t, decodeSVGBody(t, body))
		if _, payload, found := bytes.Cut(published, []byte(`href="data:`)); found {
			address, _, _ := bytes.Cut(payload, []byte(`"`))
			published, _ = decodeDataURL(string(address))
		}
		if bytes.Contains(published, []byte("zz")) ||
			strings.Contains(body, "shown") != bytes.Contains(published, []byte("shown")) {
			t.Errorf("%s is published as %s", body, published)
		}
	}
}

func TestSVGKeepsVisibleContent(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`<g display="none"><text id="a">shown</text></g><use href="#a"/>`,
		`<g display="none"><linearGradient id="shown"/></g><rect width="9" height="9" style="fill:url('#shown')"/>`,
		`<style>rect { fill: url(#a) }</style><pattern id="a"><text>shown</text></pattern><rect width="9" height="9"/>`,
		`<text id="a" x="900">shown</text><use href="#a" x="-900"/>`,
		`<text x="140" y="50" text-anchor="end">shown</text>`,
		`<g fill="none"><text stroke="red">shown</text></g>`,
		`<path d="M120 0A200 200 0 1 1 120 9" fill="shown"/>`,
		`<g transform="scale(0.1)"><text x="500" y="500">shown</text></g>`,
	} {
		if published := readPublished(t, decodeSVGBody(t, body)); !bytes.Contains(published, []byte("shown")) {
			t.Errorf("%s is published as %s", body, published)
		}
	}
}

func TestSVGSecretsAreInASeparateAsset(t *testing.T) {
	t.Parallel()
	a := decodeSVGBody(t, `<text class="secret">door</text>`)
	if full := a.WithSecrets; full == nil || full.Path == a.Path ||
		!bytes.Contains(readPublished(t, full), []byte("door")) {
		t.Errorf("WithSecrets is %+v", full)
	}
	if decodeSVGBody(t, `<text>door</text>`).WithSecrets != nil {
		t.Error("an SVG without secrets has WithSecrets")
	}
}

func TestExponentialReferencesAreRejected(t *testing.T) {
	t.Parallel()
	for element, reference := range map[string]string{
		"g": `<use href="#n%d"/>`, "mask": `<circle r="1" mask="url(#n%d)"/>`,
		"pattern": `<circle r="1" style="fill:url(#n%d)"/>`,
	} {
		body := `<rect id="n0" width="1" height="1"/>`
		for level := range 9 {
			body += fmt.Sprintf(`<%s id="n%d">%s</%[1]s>`, element, level+1,
				strings.Repeat(fmt.Sprintf(reference, level), 10))
		}
		if _, err := Decode("a.svg", []byte("<svg>"+body+"</svg>")); err == nil ||
			!strings.Contains(err.Error(), "over 1000000") {
			t.Errorf("nested <%s> gives %v", element, err)
		}
	}
}
