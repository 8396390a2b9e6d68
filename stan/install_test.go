package stan

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/internal/testkit"
)

// bareMachine hides every CmdStan and conda, and leaves the given programs on PATH.
func bareMachine(t *testing.T, programs ...string) (s Setup, bin string) {
	t.Helper()
	bin = t.TempDir()
	for _, name := range programs {
		if path := firstOnPath(name); path == "" {
			script(t, bin, name, "")
		} else {
			testkit.Must(t, os.Symlink(path, filepath.Join(bin, name)))
		}
	}
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"CMDSTAN", "CONDA_PREFIX", "CXX"} {
		t.Setenv(name, "")
	}
	return Setup{Cache: t.TempDir()}, bin
}

func outline(t *testing.T, dir, version string) string {
	t.Helper()
	testkit.WriteFile(t, dir, "makefile", "CMDSTAN_VERSION := "+version+"\n")
	testkit.WriteFile(t, dir, "bin/stanc", "")
	return dir
}

func TestFindTakesTheMostExplicitPlaceFirst(t *testing.T) {
	s, _ := bareMachine(t)
	if _, err := s.Find(); !errors.Is(err, ErrNotFound) {
		t.Fatalf("got %v", err)
	}
	home := filepath.Join(os.Getenv("HOME"), ".cmdstan")
	outline(t, filepath.Join(home, "too-old"), "2.20.0")
	for _, place := range []func() string{
		func() string {
			t.Setenv("CONDA_PREFIX", t.TempDir())
			return outline(t, condaCmdStan(os.Getenv("CONDA_PREFIX")), "2.39.0")
		},
		func() string { return outline(t, filepath.Join(home, "cmdstan-2.38.0"), "2.38.0") },
		func() string { return outline(t, filepath.Join(home, "cmdstan-2.100.0"), "2.100.0") },
		func() string {
			t.Setenv("CMDSTAN", outline(t, t.TempDir(), "2.37.0"))
			return os.Getenv("CMDSTAN")
		},
		func() string {
			s.Path = outline(t, t.TempDir(), "2.36.0")
			return s.Path
		},
	} {
		want := place()
		if found, err := s.Find(); err != nil || found.Dir != want {
			t.Errorf("got %+v, %v; want %s", found, err, want)
		}
	}
	s.Path = filepath.Join(home, "too-old")
	if _, err := s.Find(); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "cmdstan.path") {
		t.Errorf("got %v", err)
	}
}

// serveRelease serves an archive that has a release's outline, and counts downloads.
func serveRelease(t *testing.T) (Release, *atomic.Int32) {
	t.Helper()
	var archive bytes.Buffer
	zipper := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipper)
	const makefile = "CMDSTAN_VERSION := 2.39.0\nbuild:\n\techo \"$(CXX)\" > bin/stanc\n"
	testkit.Must(t, files.AddFS(fstest.MapFS{
		"cmdstan-2.39.0/makefile":        {Data: []byte(makefile), Mode: 0o644},
		"cmdstan-2.39.0/bin/linux-stanc": {Mode: 0o755},
	}))
	testkit.Must(t, files.Close())
	testkit.Must(t, zipper.Close())
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		_, _ = w.Write(archive.Bytes())
	}))
	t.Cleanup(server.Close)
	return Release{server.URL, fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))}, &downloads
}

// The system's compiler cannot link against the environment's libraries.
func TestALinkToACondaCmdStanGetsItsCompiler(t *testing.T) {
	s, _ := bareMachine(t, "g++", "make")
	prefix := t.TempDir()
	testkit.WriteFile(t, prefix, "conda-meta/history", "")
	compiler := testkit.WriteFile(t, prefix, "bin/x86_64-conda-linux-gnu-c++", "")
	s.Path = filepath.Join(t.TempDir(), "link")
	testkit.Must(t, os.Symlink(outline(t, condaCmdStan(prefix), PinnedVersion), s.Path))
	found, err := s.Find()
	testkit.Must(t, err)
	tools, err := found.Toolchain()
	testkit.Must(t, err)
	if filepath.Base(tools.Compiler) != filepath.Base(compiler) {
		t.Errorf("got %s", tools.Compiler)
	}
}

func TestInstallingFromTheReleaseArchive(t *testing.T) {
	s, bin := bareMachine(t, "make", "tar", "gzip")
	release, downloads := serveRelease(t)
	ensure := func() (*CmdStan, error) { return s.Ensure(t.Context(), progress.New(io.Discard)) }

	s.Release = Release{release.URL, strings.Repeat("0", 64)}
	if _, err := ensure(); err == nil || !strings.Contains(err.Error(), "no C++ compiler") || downloads.Load() != 0 {
		t.Fatalf("with no compiler: %v, after %d downloads", err, downloads.Load())
	}
	compiler := script(t, bin, "g++", "")
	if _, err := ensure(); err == nil || !strings.Contains(err.Error(), "SHA-256") {
		t.Fatalf("with the wrong hash: %v", err)
	}

	s.Release = release
	downloads.Store(0)
	var sideBySide sync.WaitGroup
	for range 3 {
		sideBySide.Go(func() {
			if found, err := ensure(); err != nil || testkit.ReadFile(t, found.Tool("stanc")) != compiler+"\n" {
				t.Errorf("got %+v, %v", found, err)
			}
		})
	}
	sideBySide.Wait()
	if downloads.Load() != 1 {
		t.Errorf("three processes made %d downloads", downloads.Load())
	}
}

func TestAFailedCondaInstallShowsItsLogAndIsNotFound(t *testing.T) {
	s, bin := bareMachine(t)
	script(t, bin, "mamba", `echo "cannot solve $*"; exit 1`)
	_, err := s.Ensure(t.Context(), progress.New(io.Discard))
	if err == nil || !strings.Contains(err.Error(), "--channel conda-forge cmdstan=2.39.0") {
		t.Errorf("got %v", err)
	}
	if _, err := s.Find(); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestEachPlatformGetsAnArchiveThatRunsThere(t *testing.T) {
	for _, c := range []struct{ goos, goarch, file, hash string }{
		{"linux", "amd64", "/v2.39.0/cmdstan-2.39.0.tar.gz", "ffe03c29"},
		{"darwin", "arm64", "/v2.39.0/cmdstan-2.39.0.tar.gz", "ffe03c29"},
		{"linux", "arm64", "/v2.39.0/cmdstan-2.39.0-linux-arm64.tar.gz", "58f03666"},
	} {
		r, err := officialRelease(c.goos, c.goarch)
		if err != nil || !strings.HasSuffix(r.URL, c.file) || !strings.HasPrefix(r.SHA256, c.hash) {
			t.Errorf("%+v: got %+v, %v", c, r, err)
		}
	}
	if _, err := officialRelease("linux", "riscv64"); err == nil || !strings.Contains(err.Error(), "cmdstan.path") {
		t.Errorf("got %v", err)
	}
}

func TestAMacNeedsXcodesTools(t *testing.T) {
	_, bin := bareMachine(t)
	t.Setenv("SDKROOT", "")
	t.Setenv("CONDA_BUILD_SYSROOT", "")
	script(t, bin, "xcode-select", "exit 2")
	if err := checkXcode(t.Context(), "darwin"); err == nil || !strings.Contains(err.Error(), "--install") {
		t.Errorf("got %v", err)
	}
	testkit.Must(t, checkXcode(t.Context(), "linux"))
	script(t, bin, "xcode-select", "echo /Library/Developer/CommandLineTools")
	testkit.Must(t, checkXcode(t.Context(), "darwin"))
}
