package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/perch/perch/internal/fault"
)

// jobFile is a viper decoder that keeps each value's text and line.
type jobFile struct {
	path string
	keys map[string]setter
}

func (f jobFile) Decoder(string) (viper.Decoder, error) { return f, nil }

func (f jobFile) Decode(text []byte, into map[string]any) error {
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fault.Inputf("%s: %s; indent with spaces, and put quotes round a value that starts with @ or * or holds \": \"",
				f.path, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if err := f.walk("", document.Content[0], document.Line, into); err != nil {
			return err
		}
	}
}

// walk adds the values under a node, whose key stands at the given line.
func (f jobFile) walk(key string, node *yaml.Node, line int, into map[string]any) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	origin := fmt.Sprintf("%s:%d", f.path, line)
	_, known := f.keys[key]
	inside := keysUnder(key, f.keys)
	switch {
	case !known && len(inside) == 0:
		return unknownKey(origin, key, f.keys)
	case node.Tag == "!!null":
		return nil
	case !known && node.Kind != yaml.MappingNode:
		return fault.Inputf("%s: expected \"key: value\" lines here, with keys such as %s", origin, inside[0])
	case !known:
		for i := 0; i < len(node.Content); i += 2 {
			name := node.Content[i]
			if err := f.walk(strings.TrimPrefix(key+"."+strings.ToLower(name.Value), "."), node.Content[i+1], name.Line, into); err != nil {
				return err
			}
		}
		return nil
	}
	if earlier, twice := into[key].(value); twice {
		return fault.Inputf("%s: %s is already set at %s; keep one", origin, key, earlier.origin)
	}
	items, err := scalars(node)
	if err != nil {
		return fault.Inputf("%s: %s: %w", origin, key, err)
	}
	into[key] = value{items, origin, filepath.Dir(f.path)}
	return nil
}

func scalars(node *yaml.Node) (items []string, err error) {
	nodes := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		nodes = node.Content
	}
	for _, item := range nodes {
		if item.Kind == yaml.AliasNode {
			item = item.Alias
		}
		if item.Kind != yaml.ScalarNode {
			return nil, errors.New("it takes a value or a list of values, such as [D, I]")
		}
		items = append(items, item.Value)
	}
	return items, nil
}

// typed returns the value of a variable or a --set, which is a list if it is in brackets.
func typed(text, origin string) value {
	v := value{items: []string{text}, origin: origin}
	var document yaml.Node
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && yaml.Unmarshal([]byte(text), &document) == nil {
		if items, err := scalars(document.Content[0]); err == nil {
			v.items = items
		}
	}
	return v
}
