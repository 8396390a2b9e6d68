package rdata

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/charmap"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
)

// The type codes of the format.
const (
	symbolCode, pairlistCode, closureCode, environmentCode = 1, 2, 3, 4
	promiseCode, callCode, specialCode, builtinCode        = 5, 6, 7, 8
	charsCode, logicalCode, integerCode, realCode          = 9, 10, 13, 14
	complexCode, stringCode, dotsCode, listCode            = 15, 16, 17, 19
	expressionCode, bytecodeCode, pointerCode, weakCode    = 20, 21, 22, 23
	rawCode, s4Code                                        = 24, 25

	altrepCode, attributedPairlistCode, attributedCallCode = 238, 239, 240
	emptyEnvCode, baseEnvCode, sharedRefCode, sharedCode   = 241, 242, 243, 244
	persistentCode, packageCode, namespaceCode             = 247, 248, 249
	baseNamespaceCode, missingCode, unboundCode            = 250, 251, 252
	globalEnvCode, nullCode, referenceCode                 = 253, 254, 255
)

// The bits of an item's flags, above its type code.
const (
	hasAttributes = 1 << 9
	hasTag        = 1 << 10
	isLatin1      = 1 << 14
)

const (
	maxDepth = 1000
	// objectSize is about what an Object takes in memory.
	objectSize = 160
)

// IsR reports whether a file starts as R's binary files do.
func IsR(file *source.File) bool {
	return file.StartsWith("RDX2\n") || file.StartsWith("RDX3\n") || file.StartsWith("X\n\x00\x00\x00")
}

// Read returns the object of an .rds file, or a list of those in an .rdata file.
func Read(file *source.File) (*Object, error) {
	if !IsR(file) {
		return nil, fault.Inputf("%s is not an R data file; write it with save() or saveRDS(), without ascii = TRUE", file.Path)
	}
	object, err := decode(file.Reader, MaxBytes)
	if err != nil && !errors.Is(err, fault.ErrInput) && !errors.Is(err, context.Canceled) {
		err = fault.Inputf("%s: %w", file.Path, err)
	}
	return object, err
}

type decoder struct {
	stream
	// references holds each symbol and environment so far.
	references []*Object
	depth      int
}

func decode(in *bufio.Reader, budget int) (*Object, error) {
	d := &decoder{stream: stream{in: in, budget: budget}}
	if string(d.bytes(2)) == "RD" {
		d.bytes(len("X3\nX\n"))
	}
	version := d.int()
	d.ints(2) // the versions of R that wrote it and that can read it
	if version == 3 {
		d.bytes(d.length(1)) // the writer's native encoding
	} else if version != 2 {
		d.fail(fmt.Errorf("its format is version %d; save it with version = 3", version))
	}
	object := d.item()
	return object, d.err
}

func (d *decoder) item() *Object { return d.itemWith(d.int()) }

func (d *decoder) itemWith(flags int) *Object {
	defer d.descend()()
	if d.spend(1, objectSize); d.err != nil {
		return nil
	}
	switch code := flags & 0xff; code {
	case nullCode, emptyEnvCode, baseEnvCode, globalEnvCode, unboundCode, missingCode, baseNamespaceCode:
		return nil
	case referenceCode:
		return d.reference(flags >> 8)
	case symbolCode:
		d.references = append(d.references, &Object{Kind: String, Strings: []string{d.chars(d.int())}})
		return d.references[len(d.references)-1]
	case pairlistCode, callCode, closureCode, promiseCode, dotsCode:
		return d.pairlist(flags)
	case environmentCode, persistentCode, packageCode, namespaceCode:
		d.skipEnvironment(code)
		return nil
	case altrepCode:
		return d.altrep()
	default:
		o := d.vector(flags)
		if flags&hasAttributes != 0 {
			o.setAttributes(d.item())
		}
		return o
	}
}

// descend counts a level of nesting until the function it returns is called.
func (d *decoder) descend() func() {
	if d.depth++; d.depth > maxDepth {
		d.fail(fmt.Errorf("its objects nest more than %d deep; save the follows on their own", maxDepth))
	}
	return func() { d.depth-- }
}

func (d *decoder) reference(index int) *Object {
	if index == 0 {
		index = d.int()
	}
	if index < 1 || index > len(d.references) {
		d.fail(errors.New("it refers to an object that it does not hold; save it again"))
		return nil
	}
	return d.references[index-1]
}

// pairlist follows the chain of cells in a loop, since it may be long.
func (d *decoder) pairlist(flags int) *Object {
	list, isData := &Object{Kind: List}, flags&0xff == pairlistCode
	for d.err == nil {
		if flags&hasAttributes != 0 {
			d.item()
		}
		tag := ""
		if flags&hasTag != 0 {
			if symbol := d.item(); symbol.Is(String) && symbol.Len() == 1 {
				tag = symbol.Strings[0]
			}
		}
		list.tags, list.Items = append(list.tags, tag), append(list.Items, d.item())
		if flags = d.int(); flags&0xff != pairlistCode {
			if last := d.itemWith(flags); last != nil { // a pair, as ALTREP states are
				list.Items = append(list.Items, last)
			}
			break
		}
	}
	if !isData {
		return nil
	}
	return list
}

func (d *decoder) vector(flags int) *Object {
	switch code := flags & 0xff; code {
	case logicalCode:
		return &Object{Kind: Logical, Ints: d.ints(d.length(4))}
	case integerCode:
		return &Object{Kind: Integer, Ints: d.ints(d.length(4))}
	case realCode:
		return &Object{Kind: Real, Reals: d.reals(d.length(8))}
	case stringCode:
		o := &Object{Kind: String}
		for n := d.length(16); n > 0 && d.err == nil; n-- {
			o.Strings = append(o.Strings, d.chars(d.int()))
		}
		return o
	case listCode, expressionCode:
		o := &Object{Kind: List}
		for n := d.length(8); n > 0 && d.err == nil; n-- {
			o.Items = append(o.Items, d.item())
		}
		return o
	default:
		d.skip(code)
		return &Object{}
	}
}

func (d *decoder) chars(flags int) string {
	if flags&0xff != charsCode {
		d.fail(errors.New("it is damaged where a string should be; save it again"))
	}
	n := d.int()
	if n == -1 {
		return ""
	}
	text := d.bytes(d.spend(n, 1))
	if flags&isLatin1 != 0 {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a character
	}
	return string(text)
}

func (o *Object) setAttributes(pairs *Object) {
	o.attributes = map[string]*Object{}
	for i, name := range pairs.Names() {
		o.attributes[name] = pairs.At(i)
	}
}

// altrep expands the compact vectors of version 3.
func (d *decoder) altrep() *Object {
	info, state, attributes := d.item(), d.item(), d.item()
	o, class := &Object{}, ""
	if symbol := info.At(0); symbol.Is(String) && symbol.Len() == 1 {
		class = symbol.Strings[0]
	}
	switch inner := state.At(0); {
	case (class == "compact_intseq" || class == "compact_realseq") && state.Is(Real) && state.Len() == 3:
		o.Kind = Real
		for i := range d.spend(int(state.Reals[0]), 8) {
			o.Reals = append(o.Reals, state.Reals[1]+float64(i)*state.Reals[2])
		}
		if class == "compact_intseq" {
			o.Kind, o.Ints = Integer, make([]int32, len(o.Reals))
			for i, x := range o.Reals {
				o.Ints[i] = int32(x)
			}
			o.Reals = nil
		}
	case class == "deferred_string" && inner != nil:
		d.spend(inner.Len(), 32)
		o.Kind, o.Strings = String, inner.Texts()
	case len(class) > 5 && class[:5] == "wrap_" && inner != nil:
		*o = *inner
	default:
		d.fail(fmt.Errorf("it holds a vector of the lazy class %q; save it with version = 2", class))
	}
	o.setAttributes(attributes)
	return o
}
