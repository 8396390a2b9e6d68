package config

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/perch/perch/io/table"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
	"github.com/perch/perch/stan/stageone"
)

// FewestUsers is the smallest sample that stage one will take.
const FewestUsers = 50

// FewestAccounts is the least that stage one takes: under the published flat priors, σ_α and σ_φ
// have no proper posterior with fewer. Its dense metric grows with the square of their number.
const FewestAccounts, mostAccounts = 5, 4000

// parsers holds every key. A key is the path of JSON names to its field in Config.
var parsers = map[string]parser{
	"input.follows":        paths,
	"input.accounts":       path,
	"input.user_column":    text,
	"input.account_column": text,
	"input.count_column":   text,
	"input.handle_column":  text,
	"input.id_column":      text,
	"input.party_column":   text,
	"input.object":         text,
	"input.encoding":       encoding,

	"anchors.left":   list,
	"anchors.right":  list,
	"anchors.bottom": list,
	"anchors.top":    list,
	"seed":           whole(0, math.MaxUint32),
	"workers":        whole(0, 4096),

	"sample.users":         whole(FewestUsers, math.MaxInt32),
	"sample.min_follows":   whole(0, math.MaxInt32),
	"sample.min_followers": whole(0, math.MaxInt32),
	"sample.accounts":      whole(FewestAccounts, mostAccounts),
	"sample.keep_copies":   oneOf("true", "false"),
	"sample.holdout":       number(0, 0.9),

	"stage1.model":         modelNameOrPath,
	"stage1.algorithm":     oneOf(stageone.HMC, stageone.Laplace),
	"stage1.data_file":     path,
	"stage1.chains":        whole(1, 64),
	"stage1.draws":         zeroOr(whole(10, 1_000_000)),
	"stage1.warmup":        whole(0, 1_000_000),
	"stage1.retries":       whole(0, 2),
	"stage1.max_rhat":      number(1.0001, 100),
	"stage1.min_ess":       number(0, 1e9),
	"stage1.max_divergent": number(0, 1),
	"stage1.enforce":       oneOf("true", "false"),

	// These are CmdStan's own settings. They are checked here because CmdStan
	// would object only after the model has been compiled.
	"stage1.sampler.engine":          oneOf("nuts", "static"),
	"stage1.sampler.metric":          oneOf("diag_e", "dense_e", "unit_e"),
	"stage1.sampler.stepsize":        number(1e-9, 100),
	"stage1.sampler.stepsize_jitter": number(0, 1),
	"stage1.sampler.max_depth":       whole(1, 30),
	"stage1.sampler.int_time":        number(1e-9, 1000),
	"stage1.sampler.thin":            whole(1, 10_000),
	"stage1.sampler.delta":           number(1e-9, 0.9999),
	"stage1.sampler.gamma":           number(1e-9, 100),
	"stage1.sampler.kappa":           number(1e-9, 100),
	"stage1.sampler.t0":              number(1e-9, 1_000_000),
	"stage1.sampler.init_buffer":     whole(1, 1_000_000),
	"stage1.sampler.term_buffer":     whole(1, 1_000_000),
	"stage1.sampler.window":          whole(1, 1_000_000),

	"scale.users":      oneOf(model.AllUsers, model.SampledUsers),
	"scale.accounts":   accountRule,
	"scale.dimensions": whole(1, 2),
	"scale.placed":     whole(0, 1_000_000),

	"stage2.method":         oneOf(mh.Metropolis, mh.Quadrature, mh.RandomWalk),
	"stage2.draws":          whole(1, 10_000),
	"stage2.interest_prior": oneOf(model.WideInterest, model.StageOneInterest),
	"stage2.place":          oneOf("true", "false"),

	"output.dir":    path,
	"output.format": oneOf(table.CSVFormat, table.ParquetFormat),
	"output.draws":  whole(0, mh.MostUserDraws),
	"cmdstan.path":  path,
	"cmdstan.cache": path,

	"executor.kind":      oneOf(Local, Slurm),
	"executor.partition": text,
	"executor.account":   text,
	"executor.time":      text,
	"executor.memory":    text,
	"executor.cpus":      whole(1, 4096),
	"executor.shards":    whole(1, 1000),
	"executor.flags":     list,
}

// keysUnder returns the keys of a section, sorted. The section "" holds them all.
func keysUnder(section string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(parsers)), func(key string) bool {
		return section != "" && !strings.HasPrefix(key, section+".")
	})
}
