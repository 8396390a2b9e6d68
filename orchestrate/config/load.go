package config

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
)

// Flags are what the command line says of a job.
type Flags struct {
	Follows       []string
	Accounts, Out string
	// Set holds "key=value" texts.
	Set []string
}

// Load returns the job of a file, which may be "", under the variables and flags.
func Load(ctx context.Context, file string, flags Flags) (*Config, error) {
	c := Default()
	settings := viper.New()
	if file != "" {
		c.File = file
		c.Output.Dir = filepath.Join(filepath.Dir(file), c.Output.Dir)
		if err := addFile(ctx, settings, file); err != nil {
			return nil, err
		}
	}
	// The variables and the flags are independent, so a mistake in each is reported.
	if err := errors.Join(addVariables(settings), flags.addTo(settings)); err != nil {
		return nil, err
	}
	if err := c.decode(settings); err != nil {
		return nil, err
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	if c.Scale.Dimensions == 2 && c.Stage1.Model == defaultModel {
		c.Stage1.Model = planeModel
	}
	var err error
	c.CmdStan.Cache, err = filepath.Abs(c.CmdStan.Cache)
	return c, err
}

func (f Flags) addTo(settings *viper.Viper) error {
	for _, setting := range f.Set {
		key, text, ok := strings.Cut(setting, "=")
		if !ok {
			return fault.Inputf("--set %s: write it as key=value", setting)
		}
		key = strings.ToLower(strings.TrimSpace(key))
		if parsers[key] == nil {
			return unknownKey("--set", key)
		}
		settings.Set(key, inlineValue(text, "--set"))
	}
	if len(f.Follows) > 0 {
		settings.Set("input.follows", value{items: f.Follows, origin: "--follows"})
	}
	if f.Accounts != "" {
		settings.Set("input.accounts", value{items: []string{f.Accounts}, origin: "--accounts"})
	}
	if f.Out != "" {
		settings.Set("output.dir", value{items: []string{f.Out}, origin: "--out"})
	}
	return nil
}

// decode parses each key's value from the highest layer that has one, and stores
// it in the key's field.
func (c *Config) decode(settings *viper.Viper) error {
	for _, key := range keysUnder("") {
		var given value
		switch setting := settings.Get(key).(type) {
		case value:
			given = setting
		case string: // viper has read it from the environment
			given = inlineValue(setting, "$"+variable(key))
		default:
			continue
		}
		parsed, err := parsers[key](given)
		if err != nil {
			return fault.Inputf("%s: %s: %w", given.origin, key, err)
		}
		settings.Set(key, parsed)
	}
	return settings.UnmarshalExact(c, func(decoder *mapstructure.DecoderConfig) {
		decoder.TagName = "json"
		decoder.Squash = true // as in JSON, an embedded struct's fields are its parent's
	})
}

// check refuses settings that are each possible, but not together.
func (c *Config) check() error {
	sampler := c.Stage1.Sampler
	switch {
	case c.Output.Dir == "":
		return fault.Inputf("output.dir is empty; name the folder for the results")
	case slices.ContainsFunc(c.Executor.Flags, func(flag string) bool { return !strings.HasPrefix(flag, "-") }):
		return fault.Inputf(
			"executor.flags: write each as one item with its value, as in [--qos=long, --constraint=avx2]")
	case sampler["max_depth"] != "" && (sampler["engine"] == "static" || sampler["int_time"] != ""):
		return fault.Inputf("stage1.sampler.max_depth is for the engine nuts, and int_time for static; keep one")
	case sampler["int_time"] != "" && sampler["engine"] != "static":
		return fault.Inputf("stage1.sampler.int_time needs stage1.sampler.engine: static")
	}
	return nil
}

// CheckDimensions refuses anchors, or a program's family, for another number of axes than the job's.
func (c *Config) CheckDimensions(family model.Family) error {
	switch {
	case c.Scale.Dimensions == 1 && len(c.Anchors.Bottom)+len(c.Anchors.Top) > 0:
		return fault.Inputf("anchors.bottom and anchors.top orient a second axis; " +
			"set scale.dimensions: 2, or remove them")
	case family.Dimensions() == c.Scale.Dimensions:
		return nil
	case c.Scale.Dimensions == 1:
		return fault.Inputf("stage1.model: %s has two dimensions; set scale.dimensions: 2", c.Stage1.Model)
	}
	return fault.Inputf("scale.dimensions is 2, but stage1.model: %s has one dimension; leave stage1.model out, "+
		"or start a variant from \"perch models export %s\"", c.Stage1.Model, planeModel)
}
