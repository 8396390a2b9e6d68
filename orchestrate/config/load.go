package config

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/viper"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
)

// Flags are what the command line says of a job.
type Flags struct {
	Follows       []string
	Accounts, Out string
	// Set holds "key=value" texts.
	Set []string
}

const variablePrefix = "PERCH_"

// Load returns the job of a file, which may be "", under the variables and flags.
func Load(ctx context.Context, file string, flags Flags) (*Config, error) {
	c := Default()
	c.File = file
	keys := c.keys()
	v := viper.NewWithOptions(viper.WithDecoderRegistry(jobFile{file, keys}))
	v.SetEnvPrefix(strings.TrimSuffix(variablePrefix, "_"))
	v.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
	v.AutomaticEnv()
	if file != "" {
		c.Output.Dir = filepath.Join(filepath.Dir(file), c.Output.Dir)
		if err := readFile(ctx, v, file); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(checkVariables(keys), flags.apply(v, keys)); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		given, ok := v.Get(key).(value)
		if text, fromVariable := v.Get(key).(string); fromVariable {
			given, ok = typed(text, "$"+variable(key)), true
		}
		if !ok {
			continue
		}
		if err := keys[key](given); err != nil {
			return nil, fault.Inputf("%s: %s: %w", given.origin, key, err)
		}
	}
	return c, c.check()
}

func readFile(ctx context.Context, v *viper.Viper, path string) error {
	content, err := source.ReadText(ctx, path)
	if err != nil {
		return err
	}
	v.SetConfigType("yaml")
	err = v.ReadConfig(bytes.NewReader(content))
	if wrapped, ok := errors.AsType[viper.ConfigParseError](err); ok {
		return wrapped.Unwrap()
	}
	return err
}

func (f Flags) apply(v *viper.Viper, keys map[string]setter) error {
	for _, setting := range f.Set {
		key, text, ok := strings.Cut(setting, "=")
		if !ok {
			return fault.Inputf("--set %s: write it as key=value", setting)
		}
		if key = strings.ToLower(strings.TrimSpace(key)); keys[key] == nil {
			return unknownKey("--set", key, keys)
		}
		v.Set(key, typed(text, "--set"))
	}
	if len(f.Follows) > 0 {
		v.Set("input.follows", value{items: f.Follows, origin: "--follows"})
	}
	if f.Accounts != "" {
		v.Set("input.accounts", value{items: []string{f.Accounts}, origin: "--accounts"})
	}
	if f.Out != "" {
		v.Set("output.dir", value{items: []string{f.Out}, origin: "--out"})
	}
	return nil
}

func variable(key string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
}

// checkVariables refuses a PERCH_ variable that is a misspelt key, which viper
// would ignore. Other PERCH_ variables may be a script's own.
func checkVariables(keys map[string]setter) error {
	var known []string
	for key := range keys {
		known = append(known, variable(key))
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, variablePrefix) || slices.Contains(known, name) {
			continue
		}
		if near := nearest(name, known); levenshtein.ComputeDistance(name, near) <= 2 {
			return fault.Inputf("$%s is not a setting; did you mean $%s?", name, near)
		}
	}
	return nil
}

func unknownKey(origin, key string, keys map[string]setter) error {
	known := slices.Collect(maps.Keys(keys))
	for name := range keys {
		if dot := strings.LastIndexByte(name, '.'); dot > 0 {
			known = append(known, name[:dot])
		}
	}
	// A key in the wrong section is a likelier slip than a distant spelling.
	last := key[strings.LastIndexByte(key, '.')+1:]
	near := nearest(key, known)
	moved := slices.DeleteFunc(known, func(name string) bool { return name != last && !strings.HasSuffix(name, "."+last) || name == key })
	if len(moved) > 0 && levenshtein.ComputeDistance(key, near) > 2 {
		near = nearest(key, moved)
	}
	if inside := keysUnder(key, keys); len(inside) > 0 {
		near = inside[0]
	}
	return fault.Inputf("%s: unknown key %s; did you mean %s?", origin, key, near)
}

func nearest(name string, known []string) string {
	return slices.MinFunc(known, func(a, b string) int {
		return cmp.Or(cmp.Compare(levenshtein.ComputeDistance(name, a), levenshtein.ComputeDistance(name, b)), cmp.Compare(a, b))
	})
}

// keysUnder returns the keys of a section, sorted. The top one's name is "".
func keysUnder(section string, keys map[string]setter) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(key string) bool {
		return section != "" && !strings.HasPrefix(key, section+".")
	})
}

// check refuses settings that are each possible, but not together.
func (c *Config) check() (err error) {
	sampler := c.Stage1.Sampler
	switch {
	case c.Output.Dir == "":
		return fault.Inputf("output.dir is empty; name the folder for the results")
	case slices.ContainsFunc(c.Executor.Flags, func(flag string) bool { return !strings.HasPrefix(flag, "-") }):
		return fault.Inputf("executor.flags: write each as one item with its value, as in [--qos=long, --constraint=avx2]")
	case sampler["max_depth"] != "" && (sampler["engine"] == "static" || sampler["int_time"] != ""):
		return fault.Inputf("stage1.sampler.max_depth is for the engine nuts, and int_time for static; keep one")
	case sampler["int_time"] != "" && sampler["engine"] != "static":
		return fault.Inputf("stage1.sampler.int_time needs stage1.sampler.engine: static")
	}
	c.CmdStan.Cache, err = filepath.Abs(c.CmdStan.Cache)
	return err
}
