package runfolder

import (
	"encoding/binary"
	"hash/crc32"
)

// appendChecksum ends a file's content with its CRC-32.
func appendChecksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

// cutChecksum removes the CRC-32 that ends a file, and reports whether the rest matches it.
func cutChecksum(content []byte) (body []byte, whole bool) {
	body = content[:max(len(content)-crc32.Size, 0)]
	return body, len(body) > 0 && crc32.ChecksumIEEE(body) == binary.LittleEndian.Uint32(content[len(body):])
}
