package runfolder

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/sourcegraph/conc/stream"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// Parts holds stage two's scores until all are there, in a file for each fixed
// run of users. A stopped job, or a shard of one, scores the parts that are missing.
type Parts struct {
	// These are the parts From ≤ part < To, each of Size users but for the folder's last.
	From, To, Size int

	dir, key string
	users    int
	// numbers is how many each score has.
	numbers int
}

// PartsOf returns all parts of the stage two that a folder's record describes.
func PartsOf(dir string, r *Record) Parts {
	size := r.StageTwo.PartSize
	return Parts{
		To: (r.Data.Users + size - 1) / size, Size: size,
		dir: filepath.Join(dir, WorkDir), key: r.StageTwo.Key, users: r.Data.Users, numbers: r.StageTwo.numbers(),
	}
}

// Shard returns share i of n of all the parts, counted from 1.
func (p Parts) Shard(i, n int) Parts {
	p.From, p.To = (i-1)*p.To/n, i*p.To/n
	return p
}

// Len returns the number of parts.
func (p Parts) Len() int { return p.To - p.From }

// FirstUser returns where a part starts, which is where the one before it ends.
func (p Parts) FirstUser(part int) int { return min(part*p.Size, p.users) }

// Missing returns the parts that have not been saved.
func (p Parts) Missing() (missing []int) {
	for part := p.From; part < p.To; part++ {
		if _, err := os.Stat(p.path(part)); err != nil {
			missing = append(missing, part)
		}
	}
	return missing
}

// Saved returns the number of the others.
func (p Parts) Saved() int { return p.Len() - len(p.Missing()) }

func (p Parts) path(part int) string {
	return filepath.Join(p.dir, fmt.Sprintf("%s-%d.scores", p.key, part))
}

// A part's file has a row for each user, then a CRC-32. A row is the id's length
// and the number of follows, as varints, then the id, the floats and the status.
func (p Parts) scoreBytes() int { return 4*p.numbers + 1 }

// Write saves a part, given the scores of the users from first on in follows.
func (p Parts) Write(part int, follows *model.Follows, first int, scores []model.Score) error {
	out := make([]byte, 0, len(scores)*(p.scoreBytes()+16))
	for i := range scores {
		id := follows.Users.Bytes(first + i)
		out = binary.AppendUvarint(out, uint64(len(id)))
		out = append(binary.AppendUvarint(out, uint64(follows.Degree(first+i))), id...)
		all := numbers(&scores[i])
		for _, x := range all[:p.numbers] {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(*x))
		}
		out = append(out, byte(scores[i].Status))
	}
	return atomicfile.Private.WriteBytes(p.path(part), appendChecksum(out))
}

// read returns a part's rows.
func (p Parts) read(part int) ([]byte, error) {
	content, err := os.ReadFile(p.path(part))
	if err != nil {
		return nil, err
	}
	rows, whole := cutChecksum(content)
	if !whole {
		damaged := fmt.Errorf("%s was damaged and has been removed; run the job again to score it anew", p.path(part))
		return nil, errors.Join(damaged, os.Remove(p.path(part)))
	}
	return rows, nil
}

// rowFunc takes a user's row, and keeps nothing of it.
type rowFunc func(id []byte, follows int, score *model.Score)

// eachRow decodes what read returned.
func (p Parts) eachRow(rows []byte, do rowFunc) {
	var score model.Score
	all := numbers(&score)
	for len(rows) > 0 {
		length, n := binary.Uvarint(rows)
		follows, m := binary.Uvarint(rows[n:])
		id, fields := rows[n+m:][:length], rows[n+m:][length:]
		for i, x := range all[:p.numbers] {
			*x = math.Float32frombits(binary.LittleEndian.Uint32(fields[4*i:]))
		}
		score.Status = model.Status(fields[p.scoreBytes()-1])
		do(id, int(follows), &score)
		rows = fields[p.scoreBytes():]
	}
}

// writeTable writes every part's rows, and shows each to see, in order and one at a time.
func (p Parts) writeTable(ctx context.Context, w table.Writer, layout UserLayout, see rowFunc) error {
	// Formatting takes about twice as long as what must be done in order, so more would only wait.
	const formatters = 3
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	inOrder := stream.New().WithMaxGoroutines(formatters)
	for part := p.From; part < p.To && ctx.Err() == nil; part++ {
		inOrder.Go(func() stream.Callback {
			rows, err := p.read(part)
			if err != nil {
				return func() { fail(err) }
			}
			commit := w.Prepare(func(w table.Writer) {
				p.eachRow(rows, func(id []byte, follows int, s *model.Score) { layout.Write(w, id, follows, s) })
			})
			return func() {
				p.eachRow(rows, see)
				commit()
				if err := w.Err(); err != nil {
					fail(err)
				}
			}
		})
	}
	inOrder.Wait()
	return context.Cause(ctx)
}

// mergeParts writes the users' table, and counts the users of each status.
func (f *Folder) mergeParts(ctx context.Context, see func(int, *model.Score)) (map[model.Status]int, error) {
	parts := PartsOf(f.Dir, f.Record)
	if saved := parts.Saved(); saved < parts.Len() {
		return nil, fault.Inputf("%s has the scores of %d of %d parts; "+
			"run the missing shards (see \"perch status\"), then merge again",
			f.Dir, saved, parts.Len())
	}
	var counts [math.MaxUint8 + 1]int // by status
	layout := f.Record.StageTwo.UserLayout
	err := table.WriteFileFor(atomicfile.Private, f.usersPath(), layout.Columns(), func(w table.Writer) error {
		return parts.writeTable(ctx, w, layout, func(_ []byte, follows int, score *model.Score) {
			counts[score.Status]++
			see(follows, score)
		})
	})
	statuses := map[model.Status]int{}
	for status, n := range counts {
		if n > 0 {
			statuses[model.Status(status)] = n
		}
	}
	return statuses, err
}
