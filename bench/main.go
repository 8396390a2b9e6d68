// Command bench times perch, and prints each figure beside its target and its
// ratio to a baseline from the same run. docs/performance.md explains the rows.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

// bench holds what the measurements share.
type bench struct {
	perch, data, work string
}

func main() {
	var b bench
	flag.StringVar(&b.perch, "perch", "bin/perch", "the program to time")
	flag.StringVar(&b.data, "data", "", "the folder of real data")
	only := flag.String("only", "", "a pattern of the groups to run, which docs/performance.md names")
	flag.Parse()
	if err := b.run(regexp.MustCompile(*only)); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only *regexp.Regexp) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.work, err = os.MkdirTemp("", "perch-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.work)
	fmt.Printf("%d cores of %s, %s\n\n", runtime.GOMAXPROCS(0), cpuid.CPU.BrandName, runtime.Version())
	row("work", "measured", "target", "against the baseline")
	for _, group := range []struct {
		name    string
		measure func(context.Context) error
	}{
		{"stage-one", b.stageOne}, {"sample-size", b.sampleSize}, {"compile", b.compile},
		{"stage-two", b.stageTwo}, {"shapes", b.shapes},
		{"scale", b.scale}, {"long-tail", b.longTail}, {"plane", b.plane}, {"groups", b.groups},
		{"analyses", b.analyses},
	} {
		if only.MatchString(group.name) {
			if err := group.measure(ctx); err != nil {
				return fmt.Errorf("%s: %w", group.name, err)
			}
		}
	}
	return nil
}

func row(work, measured, target, ratio string) {
	fmt.Printf("%-56s %-28s %-26s %s\n", work, measured, target, ratio)
}
