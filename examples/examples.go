// Package examples embeds the demo. The other scenarios here are for reading and running.
package examples

//go:generate go run rendercap/tools/demogen

import "embed"

// Files holds demo.json and what it refers to.
//
//go:embed demo.json tiles.png
var Files embed.FS
