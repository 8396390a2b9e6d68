package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/perch/perch/io/source"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

// value is what the user typed for a key, and where.
type value struct {
	items []string
	// origin names the place in messages: a file and line, a variable or a flag.
	origin string
	// dir is what relative paths are relative to.
	dir string
}

// parser checks a value, and returns it as a string or a list of strings in the
// one spelling that neither viper nor CmdStan can misread: 010 becomes 10, and
// 1e+05 becomes 100000.
type parser func(value) (any, error)

// single returns a parser that refuses a list, and gives any other value to parse.
func single(parse func(item string) (string, error)) parser {
	return func(v value) (any, error) {
		if len(v.items) != 1 {
			return nil, errors.New("it takes one value, not a list")
		}
		return parse(v.items[0])
	}
}

var (
	text     = single(func(item string) (string, error) { return item, nil })
	encoding = single(func(item string) (string, error) { return item, source.CheckEncoding(item) })
)

// list takes one value or several, and drops the empty ones.
func list(v value) (any, error) {
	return slices.DeleteFunc(slices.Clone(v.items), func(item string) bool { return item == "" }), nil
}

func whole(least, most int64) parser {
	return single(func(item string) (string, error) {
		n, err := strconv.ParseInt(strings.ReplaceAll(item, "_", ""), 10, 64)
		if err != nil || n < least || n > most {
			return "", fmt.Errorf("%q is not a whole number from %d to %d", item, least, most)
		}
		return fmt.Sprint(n), nil
	})
}

// zeroOr also takes 0, which leaves the number to perch.
func zeroOr(parse parser) parser {
	return func(given value) (any, error) {
		if zero, err := whole(0, 0)(given); err == nil {
			return zero, nil
		}
		return parse(given)
	}
}

func number(least, most float64) parser {
	return single(func(item string) (string, error) {
		x, err := strconv.ParseFloat(item, 64)
		if err == nil && least <= x && x <= most { // NaN fails both comparisons
			return stan.Decimal(x), nil
		}
		return "", fmt.Errorf("%q is not a number from %g to %g", item, least, most)
	})
}

// oneOf takes any of the choices, in any letter case.
func oneOf[T ~string](choices ...T) parser {
	return single(func(item string) (string, error) {
		var names []string
		for _, choice := range choices {
			name := string(choice)
			if strings.EqualFold(item, name) {
				return name, nil
			}
			names = append(names, name)
		}
		return "", fmt.Errorf("%q is not one of: %s", item, strings.Join(names, ", "))
	})
}

func modelNameOrPath(v value) (any, error) {
	if len(v.items) == 1 && strings.HasSuffix(v.items[0], ".stan") {
		return path(v)
	}
	var names []string
	for _, builtin := range models.Builtins {
		names = append(names, builtin.Name)
	}
	return oneOf(append(names, "the path of a .stan file")...)(v)
}

func accountRule(v value) (any, error) {
	if len(v.items) == 1 && strings.Contains(v.items[0], "=") {
		return text(v)
	}
	return oneOf(AllAccounts, ListedAccounts, "COLUMN=VALUE")(v)
}

func path(v value) (any, error)  { return text(v.resolved()) }
func paths(v value) (any, error) { return list(v.resolved()) }

// resolved returns v with its items read as paths: "~/" is the home folder, and
// any other relative path starts at v.dir.
func (v value) resolved() value {
	home, _ := os.UserHomeDir() // with none, "~" is an ordinary name
	v.items = slices.Clone(v.items)
	for i, item := range v.items {
		if rest, ok := strings.CutPrefix(item, "~/"); ok && home != "" {
			v.items[i] = filepath.Join(home, rest)
		} else if item != "" && !filepath.IsAbs(item) {
			v.items[i] = filepath.Join(v.dir, item)
		}
	}
	return v
}
