// Package schema embeds the published JSON Schemas.
package schema

import "embed"

// Files holds the schemas, each named NAME.schema.json.
//
//go:embed *.schema.json
var Files embed.FS
