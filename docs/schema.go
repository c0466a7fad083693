// Package docs holds the manual, and gives the program the parts of it that it hands out.
package docs

import _ "embed"

// JobSchema is the JSON Schema of a job's file.
//
//go:embed job.schema.json
var JobSchema string
