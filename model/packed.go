package model

import "encoding/binary"

// AppendPacked appends the row as varints: its length, then for each account the step from the
// one before and, if the row has counts, the count. Run folders store rows in this form.
func (r Row) AppendPacked(out []byte) []byte {
	out = binary.AppendUvarint(out, uint64(len(r.Accounts)))
	previous := uint32(0)
	for i, account := range r.Accounts {
		out = binary.AppendUvarint(out, uint64(account-previous))
		if r.Counts != nil {
			out = binary.AppendUvarint(out, uint64(r.Counts[i]))
		}
		previous = account
	}
	return out
}
