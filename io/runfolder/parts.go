package runfolder

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"regexp"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// Parts holds stage two's scores until all are there, in a file for each fixed
// run of users. A stopped job, or a shard of one, scores the parts that are missing.
type Parts struct {
	dir         string
	key         string
	Users, Size int
}

var partFiles = regexp.MustCompile(`^[0-9a-f]+-\d+\.scores$`)

// PartsOf returns the parts of the stage two that a folder's record describes.
func PartsOf(dir string, r *Record) Parts {
	return Parts{filepath.Join(dir, WorkDir), r.StageTwo.Key, r.Data.Users, r.StageTwo.PartSize}
}

// Count returns the number of parts.
func (p Parts) Count() int { return (p.Users + p.Size - 1) / p.Size }

// FirstUser returns where a part starts, or for Count where the last one ends.
func (p Parts) FirstUser(part int) int { return min(part*p.Size, p.Users) }

// Shard returns the parts from ≤ part < to of shard i of n, counted from 1.
func (p Parts) Shard(i, n int) (from, to int) { return (i - 1) * p.Count() / n, i * p.Count() / n }

// Missing returns the parts from ≤ part < to that have not been saved.
func (p Parts) Missing(from, to int) (missing []int) {
	for part := from; part < to; part++ {
		if _, err := os.Stat(p.path(part)); err != nil {
			missing = append(missing, part)
		}
	}
	return missing
}

func (p Parts) path(part int) string {
	return filepath.Join(p.dir, fmt.Sprintf("%s-%d.scores", p.key, part))
}

// A part's file has a row for each user, then a CRC-32. A row is the id's length
// and the number of follows, as varints, then the id, eight floats and the status.
const scoreBytes = 8*4 + 1

// Write saves a part, given the scores of the users from first on in follows.
func (p Parts) Write(part int, follows *model.Follows, first int, scores []model.Score) error {
	out := make([]byte, 0, len(scores)*(scoreBytes+16))
	for i := range scores {
		id := follows.Users.Bytes(first + i)
		out = binary.AppendUvarint(out, uint64(len(id)))
		out = append(binary.AppendUvarint(out, uint64(follows.Degree(first+i))), id...)
		for _, x := range numbers(&scores[i]) {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(*x))
		}
		out = append(out, byte(scores[i].Status))
	}
	return atomicfile.WriteBytes(p.path(part), binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
}

func numbers(s *model.Score) [8]*float32 {
	return [...]*float32{&s.Theta, &s.ThetaSD, &s.ThetaLo, &s.ThetaHi, &s.Beta, &s.BetaSD, &s.Rhat, &s.ESS}
}

func (p Parts) read(part int, do func(id []byte, follows int, score *model.Score)) error {
	content, err := os.ReadFile(p.path(part))
	if err != nil {
		return err
	}
	rows := content[:max(len(content)-4, 0)]
	if len(rows) == 0 || crc32.ChecksumIEEE(rows) != binary.LittleEndian.Uint32(content[len(rows):]) {
		return errors.Join(fmt.Errorf("%s was damaged and has been removed; run the job again to score it anew", p.path(part)), os.Remove(p.path(part)))
	}
	var score model.Score
	for len(rows) > 0 {
		length, n := binary.Uvarint(rows)
		follows, m := binary.Uvarint(rows[n:])
		id, fields := rows[n+m:][:length], rows[n+m:][length:]
		for i, x := range numbers(&score) {
			*x = math.Float32frombits(binary.LittleEndian.Uint32(fields[4*i:]))
		}
		score.Status, rows = model.Status(fields[scoreBytes-1]), fields[scoreBytes:]
		do(id, int(follows), &score)
	}
	return nil
}

// Merge writes the users' table from the parts, and counts the users of each
// status. It tells advance of each part.
func (f *Folder) Merge(ctx context.Context, advance func(parts int)) (statuses map[string]int, err error) {
	parts := PartsOf(f.Dir, f.Record)
	if missing := parts.Missing(0, parts.Count()); len(missing) > 0 {
		return nil, fault.Inputf("%s has the scores of %d of %d parts; run the missing shards (see \"perch status\"), then merge again",
			f.Dir, parts.Count()-len(missing), parts.Count())
	}
	var counts [256]int
	err = table.WriteFile(f.Path(UsersFile(f.Record.StageTwo.Format)), UserColumns, func(w table.Writer) error {
		for part := range parts.Count() {
			err := parts.read(part, func(id []byte, follows int, score *model.Score) {
				counts[score.Status]++
				WriteUser(w, id, follows, score)
			})
			if err := cmp.Or(err, w.Err(), context.Cause(ctx)); err != nil {
				return err
			}
			advance(1)
		}
		return nil
	})
	statuses = map[string]int{}
	for status, n := range counts {
		if n > 0 {
			statuses[model.Status(status).String()] = n
		}
	}
	return statuses, err
}

// RemoveParts deletes the saved parts of any stage two.
func (f *Folder) RemoveParts() error {
	return atomicfile.RemoveMatching(f.Path(WorkDir), partFiles, false)
}
