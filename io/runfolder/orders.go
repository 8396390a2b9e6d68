package runfolder

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
)

// An order tells a job on a cluster's node what to do. Orders are written anew at
// each submission and removed at the end, so their form is no lasting format.
const orderEnding = ".order"

var orderFiles = regexp.MustCompile(`^[a-z]+(-\d+)?\` + orderEnding + `$`)

// WriteOrder saves a value under a name such as "fit" or "score-3".
func (f *Folder) WriteOrder(name string, order any) error {
	return atomicfile.Write(f.Path(WorkDir, name+orderEnding), func(w io.Writer) error { return gob.NewEncoder(w).Encode(order) })
}

// ReadOrder is the inverse of WriteOrder.
func (f *Folder) ReadOrder(name string, order any) error {
	file, err := os.Open(f.Path(WorkDir, filepath.Base(name)+orderEnding))
	if err != nil {
		return fault.Inputf("%s has no order for the step %s; submit the job with \"perch run\"", f.Dir, name)
	}
	defer file.Close()
	return gob.NewDecoder(bufio.NewReader(file)).Decode(order)
}

// RemoveOrders deletes every order.
func (f *Folder) RemoveOrders() error {
	return atomicfile.RemoveMatching(f.Path(WorkDir), orderFiles, false)
}

// HasOrders reports whether a folder has work that was handed to a cluster.
func HasOrders(dir string) bool {
	entries, _ := os.ReadDir(filepath.Join(dir, WorkDir)) // it need not exist
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return orderFiles.MatchString(e.Name()) })
}
