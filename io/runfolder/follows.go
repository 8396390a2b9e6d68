package runfolder

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/model"
)

// followsHeader is the first line of FollowsFile, in JSON. Then comes a row for each of the
// users' table, as [model.Row.AppendPacked] writes it. A CRC-32 of all that ends the file.
type followsHeader struct {
	// DataKey is that of the stage two whose follows these are.
	DataKey string `json:"data_key"`
	// Accounts are those of the fit whose followers were looked for.
	Accounts []string `json:"accounts"`
	Users    int      `json:"users"`
	Follows  int      `json:"follows"`
	Counted  bool     `json:"counted"`
}

// KeepFollows saves the follows that the folder's stage two scores, unless it has them.
func (f *Folder) KeepFollows(follows *model.Follows) error {
	if _, _, err := openFollows(f.Dir, f.Record); err == nil {
		return nil
	}
	header := followsHeader{
		f.Record.StageTwo.DataKey, follows.Accounts, follows.Len(), len(follows.Edges), follows.Counts != nil,
	}
	return atomicfile.Private.Write(f.Path(FollowsFile), func(file io.Writer) error {
		checksum := crc32.NewIEEE()
		w := bufio.NewWriterSize(io.MultiWriter(file, checksum), 1<<18)
		if err := json.NewEncoder(w).Encode(header); err != nil {
			return err
		}
		for user := range follows.Len() {
			if _, err := w.Write(follows.Row(user).AppendPacked(w.AvailableBuffer())); err != nil {
				return err
			}
		}
		if err := w.Flush(); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, checksum.Sum32())
	})
}

// ReadFollows returns the follows that a scored folder's users were scored on, without
// their ids: row i is row i of the users' table. The accounts are those of the fit whose
// followers were looked for, in its order.
func ReadFollows(dir string, record *Record) (*model.Follows, error) {
	header, rows, err := openFollows(dir, record)
	if err != nil {
		return nil, err
	}
	hash, err := hashFile(filepath.Join(dir, UsersFile(record.StageTwo.Format)))
	if err != nil || hash != record.StageTwo.TableHash {
		return nil, rescoreError(dir, record, "has a table of users that is not as perch wrote it")
	}
	next := func() uint32 {
		x, n := binary.Uvarint(rows)
		rows = rows[n:]
		return uint32(x)
	}
	follows := &model.Follows{
		Accounts: header.Accounts, Starts: make([]uint32, 1, header.Users+1), Edges: make([]uint32, 0, header.Follows),
	}
	for range header.Users {
		account := uint32(0)
		for range next() {
			account += next()
			follows.Edges = append(follows.Edges, account)
			if header.Counted {
				follows.Counts = append(follows.Counts, next())
			}
		}
		follows.Starts = append(follows.Starts, uint32(len(follows.Edges)))
	}
	return follows, nil
}

// openFollows returns the two parts of FollowsFile, if it is whole and is the record's.
func openFollows(dir string, record *Record) (header followsHeader, rows []byte, err error) {
	path := filepath.Join(dir, FollowsFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return header, nil, rescoreError(dir, record, "lacks its users' follows, which an earlier perch did not keep")
	}
	if err != nil {
		return header, nil, source.Unreadable(path, err)
	}
	content, whole := cutChecksum(content)
	line, rows, _ := bytes.Cut(content, []byte("\n"))
	if !whole || json.Unmarshal(line, &header) != nil || header.DataKey != record.StageTwo.DataKey {
		return header, nil, rescoreError(dir, record, "has a "+FollowsFile+" that is damaged, or is another run's")
	}
	return header, rows, nil
}

func rescoreError(dir string, record *Record, problem string) error {
	return fault.Inputf("%s %s. This mends that, fits nothing again and keeps the scores; "+
		"run it where the job was run:\n  %s", dir, problem, scoreCommand(dir, record))
}
