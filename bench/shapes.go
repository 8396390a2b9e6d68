package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/follows"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// shapes times reading one network in each shape, and writing each format.
func (b *bench) shapes(ctx context.Context) error {
	f := simulate.New(simulate.Population{
		Users: 3_000_000, Accounts: 620, MeanFollows: 1.8, InterestSD: 1.4, Seed: 7,
	}).Follows
	paths, err := writeShapes(b.work, f)
	if err != nil {
		return err
	}
	seconds, err := bareCSVSeconds(paths[0])
	if err != nil {
		return err
	}
	bare := float64(len(f.Edges)) / seconds
	row("C: encoding/csv alone, over the edge list", fmt.Sprintf("%.1f M rows a second", bare/1e6), "", "")
	for i, path := range paths {
		files, err := follows.Expand([]string{path}, "")
		if err != nil {
			return err
		}
		start := time.Now()
		network, err := follows.Read(ctx, files,
			follows.Options{Directory: &accounts.Directory{}, Tally: model.Tally{}})
		if err != nil {
			return err
		}
		rate, unit := float64(len(network.Edges))/time.Since(start).Seconds(), "follows"
		if filepath.Base(path) == "wide.csv" {
			rate, unit = rate/float64(len(network.Edges))*float64(network.Users.Len()*len(network.Accounts)), "cells"
		}
		row("reading "+filepath.Base(path)+" into the matrix", fmt.Sprintf("%.1f M %s a second", rate/1e6, unit),
			table.Cell([]string{"5 M"}, i), fmt.Sprintf("%.2f × C", rate/bare))
	}
	for _, format := range []table.Format{table.CSVFormat, table.ParquetFormat} {
		start := time.Now()
		err := table.WriteFile(filepath.Join(b.work, runfolder.UsersFile(format)), runfolder.UserLayout{}.Columns(),
			func(w table.Writer) error {
				for user := range f.Len() {
					x := float32(user%9973) / 3001
					runfolder.UserLayout{}.Write(w, f.Users.Bytes(user), f.Degree(user), &model.Score{
						Theta: x, ThetaSD: x / 3, ThetaLo: -x, ThetaHi: 2 * x, Beta: x - 5, BetaSD: x / 2, Rhat: 1,
						ESS: 200 * x,
					})
				}
				return nil
			})
		if err != nil {
			return err
		}
		row("writing "+runfolder.UsersFile(format),
			fmt.Sprintf("%.1f M users a second", float64(f.Len())/time.Since(start).Seconds()/1e6), "", "")
	}
	return nil
}

// bareCSVSeconds times encoding/csv alone over a file.
func bareCSVSeconds(path string) (float64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	reader, start := csv.NewReader(bufio.NewReader(file)), time.Now()
	reader.ReuseRecord = true
	for err == nil {
		_, err = reader.Read()
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	return time.Since(start).Seconds(), nil
}

// writeShapes writes the follows account by account, and returns the plain edge
// list's path first.
func writeShapes(dir string, f *model.Follows) (paths []string, err error) {
	lists := make([][]string, len(f.Accounts))
	for user := range f.Len() {
		for _, j := range f.Of(user) {
			lists[j] = append(lists[j], f.Users.At(user))
		}
	}
	contents := map[string]func(io.Writer){}
	write := func(name string, content func(io.Writer)) {
		paths = append(paths, filepath.Join(dir, name))
		contents[filepath.Join(dir, name)] = content
	}
	edges := func(w io.Writer) {
		fmt.Fprintln(w, "user,account")
		for j, list := range lists {
			for _, user := range list {
				fmt.Fprintf(w, "%s,%s\n", user, f.Accounts[j])
			}
		}
	}
	compressed := func(z io.WriteCloser) {
		edges(z)
		_ = z.Close() // Flush reports a failed write
	}
	write("edges.csv", edges)
	write("edges.csv.gz", func(w io.Writer) { compressed(gzip.NewWriter(w)) })
	write("edges.csv.zst", func(w io.Writer) { z, _ := zstd.NewWriter(w); compressed(z) })
	write("pages.jsonl", func(w io.Writer) {
		for j, list := range lists {
			for page := range slices.Chunk(list, 100) {
				fmt.Fprintf(w, `{"subject":{"did":"%s"},"followers":[{"did":"%s"}]}`+"\n", f.Accounts[j],
					strings.Join(page, `"},{"did":"`))
			}
		}
	})
	write("wide.csv", func(w io.Writer) {
		fmt.Fprintln(w, "user,"+strings.Join(f.Accounts, ","))
		for user := range 100_000 {
			cells := bytes.Repeat([]byte(",0"), len(f.Accounts))
			for _, j := range f.Of(user) {
				cells[2*j+1] = '1'
			}
			fmt.Fprintf(w, "%s%s\n", f.Users.Bytes(user), cells)
		}
	})
	for j, list := range lists {
		path := filepath.Join(dir, "lists", f.Accounts[j]+".txt")
		contents[path] = func(w io.Writer) { fmt.Fprint(w, strings.Join(list, "\n")) }
	}
	if err := os.Mkdir(filepath.Join(dir, "lists"), 0o777); err != nil {
		return nil, err
	}
	for path, content := range contents {
		err := atomicfile.Write(path, func(file io.Writer) error {
			w := bufio.NewWriter(file)
			content(w)
			return w.Flush()
		})
		if err != nil {
			return nil, err
		}
	}
	parquet := filepath.Join(dir, "edges.parquet")
	paths = append(paths, parquet, filepath.Join(dir, "lists"))
	return paths, table.WriteFile(parquet, []table.Column{{Name: "user"}, {Name: "account"}},
		func(w table.Writer) error {
			for j, list := range lists {
				for _, user := range list {
					w.String(user)
					w.String(f.Accounts[j])
				}
			}
			return nil
		})
}
