package stan

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Toolchain is the make and C++ compiler that build Stan programs.
type Toolchain struct {
	Make, Compiler string
	// bin is the conda environment's folder of programs, if they are from one.
	bin string
}

// Toolchain returns the tools that go with this installation: those of its
// conda environment if it is in one, and otherwise the system's.
func (c *CmdStan) Toolchain() (Toolchain, error) {
	dir, err := filepath.EvalSymlinks(c.Dir)
	if err != nil {
		return Toolchain{}, err
	}
	bin := filepath.Dir(dir)
	if !exists(filepath.Join(bin, "..", "conda-meta")) {
		return systemToolchain()
	}
	entries, err := os.ReadDir(bin)
	if err != nil {
		return Toolchain{}, err
	}
	for _, entry := range entries {
		// Conda's compilers carry their target, as in x86_64-conda-linux-gnu-c++.
		if name := entry.Name(); strings.HasSuffix(name, "-gnu-c++") || strings.HasSuffix(name, "-clang++") {
			return Toolchain{Make: filepath.Join(bin, "make"), Compiler: filepath.Join(bin, name), bin: bin}, nil
		}
	}
	return systemToolchain()
}

func systemToolchain() (Toolchain, error) {
	compilers := []string{"g++", "clang++"}
	remedy := `"sudo apt install g++ make" or "sudo dnf install gcc-c++ make", ` +
		"or install micromamba and perch fetches a compiler itself"
	if runtime.GOOS == "darwin" {
		slices.Reverse(compilers)
		remedy = `"xcode-select --install"`
	}
	if chosen := os.Getenv("CXX"); chosen != "" {
		compilers = []string{chosen}
	}
	t := Toolchain{Make: firstOnPath("make", "gmake"), Compiler: firstOnPath(compilers...)}
	if t.Make != "" && t.Compiler != "" {
		return t, nil
	}
	missing := "make is not on PATH"
	if t.Compiler == "" {
		missing = "no C++ compiler (" + strings.Join(compilers, " or ") + ") is on PATH"
	}
	return t, fmt.Errorf("CmdStan compiles each model, but %s; run %s", missing, remedy)
}

// checkXcode refuses a Mac without Apple's headers and libraries. Every compiler there
// needs them, conda's too, unless it is pointed at another copy.
func checkXcode(ctx context.Context, goos string) error {
	if goos != "darwin" || os.Getenv("SDKROOT") != "" || os.Getenv("CONDA_BUILD_SYSROOT") != "" {
		return nil
	}
	if err := exec.CommandContext(ctx, "xcode-select", "--print-path").Run(); err != nil {
		return fmt.Errorf("CmdStan compiles each model, which on macOS needs Xcode's command line tools, "+
			`even with conda's compiler (xcode-select: %w); run "xcode-select --install"`, err)
	}
	return nil
}

func firstOnPath(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Describe returns the first line of the compiler's version, or why it cannot work.
func (t Toolchain) Describe(ctx context.Context) (string, error) {
	if err := checkXcode(ctx, runtime.GOOS); err != nil {
		return "", err
	}
	version, err := exec.CommandContext(ctx, t.Compiler, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", t.Compiler, err)
	}
	first, _, _ := strings.Cut(string(version), "\n")
	return first, nil
}

// environment returns the variables for make. Those that would change a build
// without changing its cache key, such as an outer make's flags, are left out.
func (t Toolchain) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "STAN") || strings.HasPrefix(name, "MAKE") ||
			slices.Contains([]string{"MFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "O", "OS"}, name)
	})
	env = append(env, "CXX="+t.Compiler)
	if t.bin != "" {
		env = append(env, "PATH="+t.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return env
}
