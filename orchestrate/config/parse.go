package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// value is what the user typed for a key, and where.
type value struct {
	items []string
	// origin names the place in messages: a file and line, a variable or a flag.
	origin string
	// dir is what relative paths are relative to.
	dir string
}

// setter parses a value into its place.
type setter func(value) error

func (s setter) then(do func()) setter {
	return func(v value) error {
		err := s(v)
		if err == nil {
			do()
		}
		return err
	}
}

func single(parse func(text string) error) setter {
	return func(v value) error {
		if len(v.items) != 1 {
			return errors.New("it takes one value, not a list")
		}
		return parse(v.items[0])
	}
}

func checked(into *string, check func(string) error) setter {
	return single(func(text string) error {
		*into = text
		return check(text)
	})
}

func text(into *string) setter { return checked(into, func(string) error { return nil }) }

func list(into *[]string) setter {
	return func(v value) error {
		*into = slices.DeleteFunc(slices.Clone(v.items), func(item string) bool { return item == "" })
		return nil
	}
}

func whole[T int | uint32](into *T, least, most int64) setter {
	return single(func(text string) error {
		n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
		if err != nil || n < least || n > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		*into = T(n)
		return nil
	})
}

func number(into *float64, least, most float64) setter {
	return single(func(text string) (err error) {
		if *into, err = strconv.ParseFloat(text, 64); err != nil || !(*into >= least && *into <= most) {
			return fmt.Errorf("%q is not a number from %g to %g", text, least, most)
		}
		return nil
	})
}

func truth(into *bool) setter {
	var word string
	return oneOf(&word, "true", "false").then(func() { *into = word == "true" })
}

func oneOf[T ~string](into *T, choices ...T) setter {
	return single(func(text string) error {
		var names []string
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				*into = choice
				return nil
			}
			names = append(names, string(choice))
		}
		return fmt.Errorf("%q is not one of: %s", text, strings.Join(names, ", "))
	})
}

func path(into *string) setter {
	return func(v value) error { return text(into).then(func() { *into = resolve(v.dir, *into) })(v) }
}

func paths(into *[]string) setter {
	return func(v value) error {
		return list(into).then(func() {
			for i, item := range *into {
				(*into)[i] = resolve(v.dir, item)
			}
		})(v)
	}
}

func resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
