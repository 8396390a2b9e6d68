package runfolder

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/model"
)

// SeenFile is a list of little-endian 32-bit words: the size of the sample, its users'
// fingerprints, those of the later steps' users, and a CRC-32.
const wordBytes = 4

// KeepSeen records whose follows make the folder's fit.
func (f *Folder) KeepSeen(seen model.Seen) error {
	out := make([]byte, 0, wordBytes*(len(seen.Sample)+len(seen.Later)+2))
	out = binary.LittleEndian.AppendUint32(out, uint32(len(seen.Sample)))
	for _, users := range [][]model.Fingerprint{seen.Sample, seen.Later} {
		for _, user := range users {
			out = binary.LittleEndian.AppendUint32(out, uint32(user))
		}
	}
	return atomicfile.Private.WriteBytes(f.Path(SeenFile), appendChecksum(out))
}

// ReadSeen returns whose follows made the fit in the folder dir, if it has a whole record of that.
func ReadSeen(dir string) (seen model.Seen, ok bool) {
	content, _ := os.ReadFile(filepath.Join(dir, SeenFile)) // what is not read is not whole
	content, whole := cutChecksum(content)
	if !whole {
		return seen, false
	}
	sampled, words := binary.LittleEndian.Uint32(content), content[wordBytes:]
	users := make([]model.Fingerprint, len(words)/wordBytes)
	for i := range users {
		users[i] = model.Fingerprint(binary.LittleEndian.Uint32(words[wordBytes*i:]))
	}
	return model.Seen{Sample: users[:sampled], Later: users[sampled:]}, true
}
