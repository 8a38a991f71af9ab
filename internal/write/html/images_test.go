package html_test

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"rulebook/internal/testenv/browser"
)

func TestImagesAreResizedAndCached(t *testing.T) {
	t.Setenv("RULEBOOK_CACHE", "off")
	painting := func(seed byte) string {
		m := image.NewNRGBA(image.Rect(0, 0, 1700, 60))
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(m.Pix)
		var data bytes.Buffer
		_ = png.Encode(&data, m)
		return data.String()
	}
	s := buildSite(t, writeProject(t,
		"1.md", "# One\n\nA ![coin](coin.svg) and a ![coin](coin.svg){width=16}.\n\n![Near](near.png)\n\n"+
			"![Side](coin.svg){.right height=1in}\n\nText.\n",
		"2.md", "# Two\n\n![Far](far.png)\n",
		"coin.svg", `<svg viewBox="0 0 512 512"><circle r="400"/></svg>`, "near.png", painting(1), "far.png",
		painting(2)))
	near := findElements(findElements(s.parse(t, "1.html"), "figure")[0], "img")[0]
	set := getAttr(near, "srcset")
	if !strings.Contains(set, "-800.webp 800w") || !strings.Contains(set, "-1600.webp 1600w") ||
		getAttr(near, "loading") != "lazy" {
		t.Errorf("the picture has %v", near.Attr)
	}

	var isFailing atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isFailing.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			http.FileServerFS(s).ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	tab := browser.Open(t)
	tab.Resize(700, 900)
	tab.Navigate(server.URL + "/1.html")
	tab.WaitUntil(`[...document.images].every((i) => i.complete && i.naturalWidth > 0)`)
	expectTrue(t, tab, `document.images[0].height <= parseFloat(getComputedStyle(document.images[0].parentElement)`+
		`.lineHeight)`)
	expectTrue(t, tab, `document.images[1].height === 16 && document.images[3].height === 96`)
	expectTrue(t, tab, `document.images[3].y < document.images[3].closest("figure")`+
		`.nextElementSibling.getBoundingClientRect().bottom`)

	const watch = `setInterval(async () => {
		const cache = await caches.open("rulebook " + location.origin + "/ pictures");
		window.stored = (await cache.keys()).map((request) => request.url).join();
	}, 20)`
	tab.RunScript(watch)
	tab.WaitUntil(`window.stored?.includes("near-")`)
	expectTrue(t, tab, `!stored.includes("far-")`)
	tab.Navigate(server.URL + "/")
	tab.RunScript(watch)
	tab.WaitUntil(`document.querySelector(".keep-pictures")`)
	tab.ExpectFailedRequests()
	isFailing.Store(true)
	tab.Click(".keep-pictures")
	tab.WaitUntil(`document.querySelector(".cache-error").textContent.startsWith("Some images could not be stored")`)
	isFailing.Store(false)
	tab.Click(".keep-pictures")
	tab.WaitUntil(`window.stored?.includes("far-") && document.querySelector(".keep-pictures").textContent === ` +
		`"The pictures are kept"`)
	tab.Navigate(server.URL + "/")
	tab.WaitUntil(`document.querySelector(".keep-pictures:disabled")?.textContent === "The pictures are kept"`)
}
