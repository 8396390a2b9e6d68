package models

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/stan"
)

// Source is a program's text, before the Stan compiler has seen it.
type Source struct {
	// Name is a built-in program's name, or the path of the user's.
	Name string
	// Files holds the program and those it includes, by relative path.
	Files map[string]string
	// Main is the program's own key in Files.
	Main string
}

var includeLine = regexp.MustCompile(`(?m)^\s*#include\s+[<"]?([^\s<>"]+)`)

// Open returns the built-in program of that name, or the program at that path.
func Open(nameOrPath string) (*Source, error) {
	s := &Source{Name: nameOrPath, Main: nameOrPath + ".stan", Files: map[string]string{}}
	read := func(name string) ([]byte, error) { return fs.ReadFile(files, name) }
	if _, builtin := Lookup(nameOrPath); !builtin {
		s.Main = filepath.Base(nameOrPath)
		read = func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(filepath.Dir(nameOrPath), name)) }
	}
	for pending := []string{s.Main}; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if _, seen := s.Files[name]; seen {
			continue
		}
		text, err := read(name)
		if err != nil {
			return nil, fault.Inputf("stage1.model: %w; a model is a built-in one (see \"perch models\") "+
				"or a .stan file, whose includes lie relative to it", err)
		}
		s.Files[name] = string(text)
		for _, match := range includeLine.FindAllStringSubmatch(s.Files[name], -1) {
			pending = append(pending, match[1])
		}
	}
	return s, nil
}

// Load has the Stan compiler check the program.
func (s *Source) Load(ctx context.Context, c *stan.CmdStan) (_ *stan.Program, err error) {
	if _, builtin := Lookup(s.Name); !builtin {
		return c.Load(ctx, s.Name)
	}
	dir, err := os.MkdirTemp("", "perch-model-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.CopyFS(dir, files); err != nil {
		return nil, err
	}
	return c.Load(ctx, filepath.Join(dir, s.Main))
}

// IsMarginal reports whether a program integrates the users out on perch's grid.
func IsMarginal(p *stan.Program) bool { return p.Inputs.Has("theta_node") }
