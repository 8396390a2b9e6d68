package stan

import "syscall"

// ownProcessGroup lets one signal reach a child's descendants, and ends the
// child even if perch is killed outright.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
