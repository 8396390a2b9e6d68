package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/families"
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

var includeLine = regexp.MustCompile(`(?m)^\s*#include\s+[<"]?([^\s<>"]+)[>"]?`)

func includesOf(text string) (names []string) {
	for _, match := range includeLine.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// Open returns the built-in program of that name, or the program at that path.
func Open(nameOrPath string) (*Source, error) {
	s := &Source{Name: nameOrPath, Main: nameOrPath + ".stan", Files: map[string]string{}}
	read := func(name string) ([]byte, error) { return fs.ReadFile(files, name) }
	if _, builtin := Lookup(nameOrPath); !builtin {
		s.Main = filepath.Base(nameOrPath)
		read = func(name string) ([]byte, error) {
			return os.ReadFile(filepath.Join(filepath.Dir(nameOrPath), name))
		}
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
		s.Files[name] = strings.TrimPrefix(string(text), "\ufeff")
		pending = append(pending, includesOf(s.Files[name])...)
	}
	return s, nil
}

// Load has the Stan compiler check the program as it was when opened.
func (s *Source) Load(ctx context.Context, c *stan.CmdStan) (_ *stan.Program, err error) {
	dir, err := os.MkdirTemp("", "perch-model-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// The program lies deep enough for its includes' ".." to stay inside dir.
	depth := 0
	for name := range s.Files {
		depth = max(depth, strings.Count(name, ".."))
	}
	path, err := s.Export(dir+strings.Repeat("/in", depth), true)
	if err != nil {
		return nil, err
	}
	program, err := c.Load(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return program, nil
}

var familyLine = regexp.MustCompile(`(?m)^\s*//\s*perch:\s*family\s*[=:]?\s*(\S*)`)

// Family returns the likelihood that the program names in a comment such as
// "// perch: family = counts", or the distance family.
func (s *Source) Family() (model.Family, error) {
	match := familyLine.FindStringSubmatch(s.Files[s.Main])
	if match == nil {
		return distance.Family{}, nil
	}
	if family, ok := families.ByName[match[1]]; ok {
		return family, nil
	}
	return nil, fault.Inputf("%s names the family %q, which stage two does not know; write one of %v",
		s.Name, match[1], slices.Sorted(maps.Keys(families.ByName)))
}

// A token is a string, a comment, a word or number, or any other sign.
var stanToken = regexp.MustCompile(`"[^"\n]*"|//.*|(?s:/\*.*?\*/)|[\w.]+|\S`)

// Tokens returns what decides the program's posterior: not its comments, its layout or the gain
// in its force. The files that it includes follow it, in order of name. What those include in
// turn is written in, so that it changes nothing to move part of one into a file of its own.
func (s *Source) Tokens() (tokens []string) {
	text := includeLine.ReplaceAllStringFunc(s.Files[s.Main], func(line string) string {
		if s.onlySetsForce(includesOf(line)[0]) {
			return ""
		}
		return line
	})
	included := slices.Compact(slices.Sorted(slices.Values(includesOf(text))))
	for _, name := range included {
		text += "\n" + s.expand(name, []string{s.Main})
	}
	tokens = stanToken.FindAllString(text, -1)
	return slices.DeleteFunc(tokens, func(token string) bool {
		return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
	})
}

// onlySetsForce reports whether a file is one of perch's own two for the force, unedited.
func (s *Source) onlySetsForce(name string) bool {
	builtin, err := fs.ReadFile(files, name)
	return err == nil && strings.HasPrefix(name, "include/force") && s.Files[name] == string(builtin)
}

// expand returns a file with its includes written in. A file within itself, which the Stan
// compiler will refuse, is left out.
func (s *Source) expand(name string, within []string) string {
	if slices.Contains(within, name) {
		return ""
	}
	return includeLine.ReplaceAllStringFunc(s.Files[name], func(line string) string {
		return s.expand(includesOf(line)[0], append(within, name))
	})
}

// Export writes the program and its includes to dir, and returns the program's
// path. It changes no file that is there, unless forced.
func (s *Source) Export(dir string, force bool) (string, error) {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		path := filepath.Join(dir, name)
		existing, err := os.ReadFile(path)
		if !force && !os.IsNotExist(err) && string(existing) != s.Files[name] {
			return "", fault.Inputf("%s exists and holds something else; "+
				"choose another folder, or replace it with --force", path)
		}
	}
	for name, text := range s.Files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return "", err
		}
		if err := atomicfile.WriteBytes(path, []byte(text)); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, s.Main), nil
}
