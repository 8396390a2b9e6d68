//go:build !linux

package stan

import "syscall"

// ownProcessGroup lets one signal reach a child's descendants.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
