// Package looks embeds the built-in looks. Each is NAME.css, with any images in the directory NAME, and is applied
// after base.css.
package looks

import "embed"

// Files holds the stylesheets and their images.
//
//go:embed *.css */*
var Files embed.FS
