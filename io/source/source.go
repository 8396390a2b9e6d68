// Package source opens the files that people bring. It undoes their compression,
// decodes their text, and hashes what it reads.
package source

import (
	"bufio"
	"compress/bzip2"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/perch/perch/internal/fault"
)

const bufferSize = 1 << 16

// Options apply to every file of a job.
type Options struct {
	// Encoding names the text encoding of files with no byte order mark. The
	// default is UTF-8.
	Encoding string
	// OnRead, if not nil, is told how many bytes each read takes from disk.
	OnRead func(bytes int)
	// Unhashed saves the time of the hash, for a caller that has no use for the file's digest.
	Unhashed bool
}

// File is an open file. Its Reader yields the decompressed bytes.
type File struct {
	*bufio.Reader
	Path     string
	encoding string
	disk     *diskReader
	// packed, if not nil, yields the bytes of a compressed file as they are on disk.
	packed io.Reader
	// zstd, if not nil, is the decompressor, which must be closed.
	zstd *zstd.Decoder
	// ahead, if not nil, is reading the file in the background.
	ahead io.ReadCloser
}

// Read opens a file, passes it to read, and returns its digest.
func Read(ctx context.Context, path string, options Options, read func(*File) error) (Digest, error) {
	f, err := Open(ctx, path, options)
	if err != nil {
		return Digest{}, err
	}
	defer f.Close()
	if err := read(f); err != nil {
		return Digest{}, err
	}
	return f.Digest()
}

// Open opens a file that is plain, or compressed with gzip, zstd, bzip2, xz or zip.
// Reads fail once ctx is cancelled.
func Open(ctx context.Context, path string, options Options) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	disk := &diskReader{ctx: ctx, file: file, onRead: options.OnRead}
	if !options.Unhashed {
		disk.hash = sha256.New()
	}
	f := &File{Reader: bufio.NewReaderSize(disk, bufferSize), Path: path, encoding: options.Encoding, disk: disk}

	var content io.Reader
	switch {
	case f.StartsWith("\x1f\x8b"):
		content, err = gzip.NewReader(f.Reader)
	case f.StartsWith("\x28\xb5\x2f\xfd"), f.StartsWith("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		f.zstd, err = zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<31))
		content = f.zstd
	case f.StartsWith("\xfd7zXZ"):
		content, err = xz.NewReader(f.Reader)
	case f.StartsWith("BZh") && f.hasAt(4, "1AY&SY"):
		content = bzip2.NewReader(f.Reader)
	case f.StartsWith("PK\x03\x04"):
		content, err = f.unzip()
	default:
		return f, nil
	}
	if err != nil {
		f.Close()
		return nil, damaged(path, err)
	}
	f.packed = f.Reader
	f.Reader = bufio.NewReaderSize(archiveReader{content, f}, bufferSize)
	return f, nil
}

// Compressed reports whether the bytes on disk differ from those that the file yields.
func (f *File) Compressed() bool { return f.packed != nil }

// Interrupted returns an error once reading should stop. It is for readers that work for
// long between two reads.
func (f *File) Interrupted() error { return context.Cause(f.disk.ctx) }

// StartsWith reports whether the unread bytes start with magic.
func (f *File) StartsWith(magic string) bool { return f.hasAt(0, magic) }

func (f *File) hasAt(offset int, magic string) bool {
	head, _ := f.Peek(offset + len(magic)) // the next read meets the same error
	return len(head) > offset && string(head[offset:]) == magic
}

// Digest reads what is left of the file, which checks an archive's checksum.
func (f *File) Digest() (Digest, error) {
	f.stopReadingAhead()
	_, err := io.Copy(io.Discard, f.Reader)
	if err == nil && f.Compressed() {
		_, err = io.Copy(io.Discard, f.packed) // a zip archive is unpacked by offset, past the hash
	}
	if f.disk.hash == nil {
		return Digest{Path: f.Path}, err
	}
	return Digest{f.Path, hex.EncodeToString(f.disk.hash.Sum(nil))}, err
}

// Close releases the file.
func (f *File) Close() {
	f.stopReadingAhead()
	if f.zstd != nil {
		f.zstd.Close()
	}
	_ = f.disk.file.Close() // nothing was written
}

func (f *File) stopReadingAhead() {
	if f.ahead != nil {
		_ = f.ahead.Close() // it only ends a goroutine
		f.ahead = nil
	}
}

// Unreadable explains why a path could not be opened or read.
func Unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Inputf("%s does not exist; check the path, which in a job file is relative to that file", path)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fault.Inputf("%s cannot be read: %w", path, err)
}

// TrimCompression removes the ending that marks a name as compressed.
func TrimCompression(name string) string {
	for _, ending := range []string{".gz", ".zst", ".zstd", ".bz2", ".xz", ".zip"} {
		if strings.HasSuffix(strings.ToLower(name), ending) {
			return name[:len(name)-len(ending)]
		}
	}
	return name
}

// diskReader hashes a file's bytes as they are read, and reports the progress.
type diskReader struct {
	ctx    context.Context
	file   *os.File
	hash   hash.Hash // may be nil
	onRead func(int)
}

func (r *diskReader) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	n, err := r.file.Read(p)
	if r.hash != nil {
		r.hash.Write(p[:n])
	}
	if r.onRead != nil {
		r.onRead(n)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = Unreadable(r.file.Name(), err)
	}
	return n, err
}

// archiveReader names the file in a decompressor's errors.
type archiveReader struct {
	io.Reader
	file *File
}

func (r archiveReader) Read(p []byte) (int, error) {
	if err := r.file.Interrupted(); err != nil { // one read from disk may unpack to gigabytes
		return 0, err
	}
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(r.file.Path, err)
	}
	return n, err
}

func damaged(path string, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, fault.ErrInput) {
		return err
	}
	// The cause is not wrapped, so that no reader mistakes it for the file's end.
	return fault.Inputf("%s is a damaged or truncated archive (%s); copy or download it again", path, err.Error())
}
