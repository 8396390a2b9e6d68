package stan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/digest"
)

// Call is one run of a model. It works in Dir and names its files relative to
// that, so CmdStan never sees the commas and spaces of a user's path.
//
// A call is a pure function of its files and arguments. One that has finished
// before, in the same folder, returns its saved output without running.
type Call struct {
	Model *Model
	Dir   string
	// Name is the stem of the call's files. It must start with a letter, and hold no space.
	Name string
	// Data is the name of a JSON file in Dir. It must hold no space.
	Data string
	Seed uint32
	// ID gives calls that share a seed their own random streams.
	ID int
}

const (
	// partial starts the names of CmdStan's outputs until they are known to be whole.
	partial = "partial-"

	diagnosticEnding = "-diagnostic.csv"
	metricEnding     = "_metric.json"
)

// Path returns the path of the call's file with the given ending.
func (c Call) Path(ending string) string { return filepath.Join(c.Dir, c.Name+ending) }

func (c Call) partialPath(ending string) string { return filepath.Join(c.Dir, partial+c.Name+ending) }

func (c Call) pointName() string { return c.Name + "-init.json" }

// request is what one method adds to a call.
type request struct {
	// point is written to the file pointName.
	point Values
	// args continues the command line after "output file=…". Spaces separate its words.
	args string
	// metricFile names another input, if there is one.
	metricFile string
	// check, if not nil, refuses a table that is not whole.
	check func(*Table) error
	// stoppedShort, if not nil, reports whether a run that failed has still left a result.
	stoppedShort func() bool
	// onLine, if not nil, sees each line that CmdStan prints.
	onLine func(string)
}

func (c Call) run(ctx context.Context, r request) (*Table, error) {
	args := strings.Fields(fmt.Sprintf("id=%d random seed=%d data file=%s output file=%s.csv %s",
		c.ID, c.Seed, c.Data, partial+c.Name, r.args))
	point, err := r.point.Marshal()
	if err != nil {
		return nil, err
	}
	key, err := c.key(args, point, r.metricFile)
	if err != nil {
		return nil, err
	}
	if done, _ := os.ReadFile(c.Path(".done")); string(done) == key {
		if table, err := r.read(c.Path(".csv")); err == nil {
			return table, nil
		}
	}

	// A run that writes nothing must not be credited with an earlier run's files.
	for _, stale := range []string{c.Path(".done"), c.partialPath(".csv")} {
		if err := os.Remove(stale); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := atomicfile.WriteBytes(filepath.Join(c.Dir, c.pointName()), point); err != nil {
		return nil, err
	}
	// The model is built without threads, so it must not inherit a request for them.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "STAN_NUM_THREADS=") })
	child := process{path: c.Model.Path, args: args, dir: c.Dir, env: env, log: c.Path(".log"), onLine: r.onLine}
	err = child.run(ctx)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if !exit.Exited() || r.stoppedShort == nil || !r.stoppedShort() {
			return nil, &Failure{exit, child.log}
		}
	} else if err != nil {
		return nil, err
	}
	table, err := r.read(c.partialPath(".csv"))
	if err == nil {
		err = c.finish(key)
	}
	if err != nil {
		return nil, &Failure{err, child.log}
	}
	return table, nil
}

// key hashes all that decides the call's output.
func (c Call) key(args []string, point []byte, metricFile string) (string, error) {
	parts := []any{c.Model.Source, []byte(c.Model.Version), []byte(strings.Join(args, " ")), point}
	for _, name := range []string{c.Data, metricFile} {
		if name != "" {
			content, err := os.ReadFile(filepath.Join(c.Dir, name))
			if err != nil {
				return "", err
			}
			parts = append(parts, content)
		}
	}
	return digest.Of(parts...), nil
}

// read returns the table at path, if it is whole.
func (r request) read(path string) (*Table, error) {
	table, err := ReadTable(path)
	switch {
	case err != nil:
		return nil, err
	case len(table.Rows) == 0:
		return nil, fmt.Errorf("%s has no draws", path)
	case r.check != nil:
		if err := r.check(table); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return table, nil
}

var notFinite = regexp.MustCompile(`(?i)\b(nan|inf|infinity)\b`)

// finish gives the outputs their final names, and marks the call as done.
func (c Call) finish(key string) error {
	for _, ending := range []string{diagnosticEnding, metricEnding, ".csv"} {
		path := c.partialPath(ending)
		content, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist): // not every method writes every file
			continue
		case err != nil:
			return err
		case ending == metricEnding && notFinite.Match(content):
			return ErrNotFinite
		case ending == metricEnding && !json.Valid(content): // CmdStan does not notice a full disk
			return fmt.Errorf("%s was cut off; is the disk full?", path)
		}
		if err := os.Rename(path, c.Path(ending)); err != nil {
			return err
		}
	}
	return atomicfile.WriteBytes(c.Path(".done"), []byte(key))
}

// readJSON decodes the finished call's file with the given ending.
func (c Call) readJSON(ending string, into any) error {
	text, err := os.ReadFile(c.Path(ending))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", c.Path(ending), err)
	}
	return nil
}
