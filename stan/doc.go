// Package stan drives CmdStan. It finds or installs it, compiles and caches
// programs, writes their JSON, runs them and reads their CSVs. It knows nothing
// of any one model.
package stan
