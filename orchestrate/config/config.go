// Package config reads a job's settings. Flags beat PERCH_* variables, which beat
// the job file, which beats the defaults.
//
// Viper does that layering, and fills in the Config. In between, each key's parser
// checks the text that the user typed: left to itself, viper would read the anchor
// 0123 as 83, and 10.9 users as 10.
package config

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/slurm"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/stageone"
)

// Config is a job. docs/job-file.md describes each key.
type Config struct {
	Input    Input    `json:"input"`
	Anchors  Anchors  `json:"anchors"`
	Seed     uint32   `json:"seed"`
	Workers  int      `json:"workers"`
	Sample   Sample   `json:"sample"`
	Stage1   Stage1   `json:"stage1"`
	Scale    Scale    `json:"scale"`
	Stage2   Stage2   `json:"stage2"`
	Output   Output   `json:"output"`
	CmdStan  CmdStan  `json:"cmdstan"`
	Executor Executor `json:"executor"`

	// File is the job file, or "".
	File string `json:"-"`
}

// Input says where the data are and how to read them.
type Input struct {
	Follows       []string `json:"follows"`
	Accounts      string   `json:"accounts"`
	UserColumn    string   `json:"user_column"`
	AccountColumn string   `json:"account_column"`
	CountColumn   string   `json:"count_column"`
	HandleColumn  string   `json:"handle_column"`
	IDColumn      string   `json:"id_column"`
	PartyColumn   string   `json:"party_column"`
	Object        string   `json:"object"`
	Encoding      string   `json:"encoding"`
}

// AccountTable says how to read the account table.
func (in Input) AccountTable() accounts.Table {
	return accounts.Table{
		Path: in.Accounts, Encoding: in.Encoding,
		HandleColumn: in.HandleColumn, IDColumn: in.IDColumn, PartyColumn: in.PartyColumn,
	}
}

// Anchors name the parties or accounts on each side.
type Anchors struct {
	Left  []string `json:"left"`
	Right []string `json:"right"`
	// Bottom and Top orient any second axis.
	Bottom []string `json:"bottom,omitempty"`
	Top    []string `json:"top,omitempty"`
}

// Sample says who enters stage one.
type Sample struct {
	Users        int `json:"users"`
	MinFollows   int `json:"min_follows"`
	MinFollowers int `json:"min_followers"`
	// Accounts is the most that stage one takes.
	Accounts int `json:"accounts"`
	// KeepCopies lets copies among users and accounts shape the scale.
	KeepCopies bool `json:"keep_copies"`
	// Holdout keeps users from every step of the fit. They are still scored.
	Holdout model.Holdout `json:"holdout"`
}

// Stage1 holds the settings for the fit of the accounts.
type Stage1 struct {
	Model        string             `json:"model"`
	Algorithm    stageone.Algorithm `json:"algorithm"`
	DataFile     string             `json:"data_file"`
	Chains       int                `json:"chains"`
	Draws        int                `json:"draws"`
	Warmup       int                `json:"warmup"`
	Retries      int                `json:"retries"`
	MaxRhat      float64            `json:"max_rhat"`
	MinESS       float64            `json:"min_ess"`
	MaxDivergent float64            `json:"max_divergent"`
	Enforce      bool               `json:"enforce"`
	Sampler      map[string]string  `json:"sampler"`
}

// Limits returns the limits of convergence.
func (s Stage1) Limits() model.Limits {
	return model.Limits{MaxRhat: s.MaxRhat, MinESS: s.MinESS, MaxDivergent: s.MaxDivergent}
}

// Scale says who defines the scale.
type Scale struct {
	Users model.ScaleUsers `json:"users"`
	// Accounts is AllAccounts, ListedAccounts, or COLUMN=VALUE.
	Accounts string `json:"accounts"`
	// Placed is the most accounts that are placed on the scale.
	Placed int `json:"placed"`
	// Dimensions is the number of axes.
	Dimensions int `json:"dimensions"`
}

// The words of scale.accounts.
const (
	AllAccounts    = "all"
	ListedAccounts = "listed"
)

// Stage2 holds the settings for scoring the users.
type Stage2 struct {
	Method        mh.Method           `json:"method"`
	Draws         int                 `json:"draws"`
	InterestPrior model.InterestPrior `json:"interest_prior"`
	// Place has "perch score" place the accounts that its fit lacks.
	Place bool `json:"place"`
}

// Output says where the results go.
type Output struct {
	Dir    string       `json:"dir"`
	Format table.Format `json:"format"`
	// Draws is how many draws of θ to write for each user.
	Draws int `json:"draws"`
}

// CmdStan says where CmdStan is, and where perch may install and compile.
type CmdStan struct {
	Path  string `json:"path"`
	Cache string `json:"cache"`
}

// Setup returns the means to find or install CmdStan.
func (c CmdStan) Setup() stan.Setup { return stan.Setup{Path: c.Path, Cache: c.Cache} }

// ExecutorKind says where a job runs.
type ExecutorKind string

// The executors.
const (
	Local ExecutorKind = "local"
	Slurm ExecutorKind = "slurm"
)

// Executor says where a job runs, and what it asks of a cluster.
type Executor struct {
	Kind ExecutorKind `json:"kind"`
	// Shards is the size of the array that scores the users.
	Shards int `json:"shards"`
	slurm.Resources
}

// The default programs, on a line and in the plane.
const defaultModel, planeModel = "marginal", "plane"

// Default returns the settings of a job that sets nothing.
func Default() *Config {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = ".cache" // there is no home folder
	}
	return &Config{
		Seed:   1,
		Sample: Sample{Users: 10_000, MinFollows: 11, MinFollowers: 20, Accounts: 300},
		Stage1: Stage1{
			Model: defaultModel, Algorithm: stageone.HMC, Chains: 2, Retries: 2,
			MaxRhat: 1.03, MinESS: 400, MaxDivergent: 0.01, Enforce: true, Sampler: map[string]string{},
		},
		Scale:    Scale{Users: model.AllUsers, Accounts: AllAccounts, Placed: 30_000, Dimensions: 1},
		Stage2:   Stage2{mh.DefaultSettings.Method, mh.DefaultSettings.Draws, mh.DefaultSettings.InterestPrior, false},
		Output:   Output{Dir: "results", Format: table.CSVFormat},
		Executor: Executor{Kind: Local, Shards: 4, Resources: slurm.Resources{CPUs: 2}},
		CmdStan:  CmdStan{Cache: filepath.Join(cache, "perch")},
	}
}

// StageTwo returns the settings of the samplers.
func (c *Config) StageTwo() mh.Settings {
	s := c.Stage2
	return mh.Settings{
		Method: s.Method, Draws: s.Draws, InterestPrior: s.InterestPrior, Seed: uint64(c.Seed), Workers: c.Cores(),
	}
}

// Cores returns how many workers to run.
func (c *Config) Cores() int {
	if c.Workers > 0 {
		return c.Workers
	}
	return runtime.GOMAXPROCS(0)
}
