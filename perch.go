// Package perch holds the files that ship inside the program. The program itself
// is cmd/perch.
package perch

import _ "embed"

// JobFile is the commented default job.
//
//go:embed config.yaml
var JobFile []byte
