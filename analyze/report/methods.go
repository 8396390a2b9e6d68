package report

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// methods is an account of the run that can go in a paper as it is.
type methods struct {
	Paragraphs []paragraph
	Dropped    *finding.Table
}

const reference = "Barberá, P. (2015). Birds of the Same Feather Tweet Together: Bayesian Ideal Point Estimation " +
	"Using Twitter Data. Political Analysis 23(1), 76–91."

func describeMethods(run *results.Run, scored int) methods {
	var theModel, accounts, users paragraph
	theModel.describeModel(run)
	if run.Record.StageOne != nil {
		accounts.describeSample(run)
		accounts.describeSampler(run)
		accounts.describeScale(run)
	} else {
		accounts.describeSavedFit(run)
	}
	if placed := run.CountPlaced(); placed > 0 {
		accounts.say("Without letting them shape the scale, we placed %s on it by the same likelihood, given what "+
			"each user's follows of the fitted accounts say of their θ and β.", plain.Count(placed, "further account"))
	}
	if run.Record.Status == runfolder.Scored {
		users.describeStageTwo(run, scored)
	}
	users.say("We report posterior means with central 95%% intervals. Comparing a user's position with an " +
		"account's assumes that interest in politics is unrelated to position.")
	users.describeWarnings(run)

	dropped := new(finding.Finding).NewTable("dropped", "Dropped or merged on the way",
		finding.Counts("count"), finding.Texts("what"))
	for _, reason := range slices.Sorted(maps.Keys(run.Record.Dropped)) {
		dropped.Add(run.Record.Dropped[reason], reason.Describe())
	}
	return methods{[]paragraph{theModel, accounts, users, {reference}}, dropped}
}

// describeSize says how large a follow matrix is.
func describeSize(size runfolder.Size, family model.Family) string {
	accounts, users := plain.Count(size.Accounts, "account"), plain.Count(size.Users, "user")
	if family.Counted() {
		return plain.Count(size.Follows, "count") + " above zero, which we call follows, among " +
			users + " and " + accounts
	}
	return plain.Count(size.Follows, "follow") + " of " + accounts + " by " + users
}

func (p *paragraph) describeModel(run *results.Run) {
	const (
		source    = "the spatial following model of Barberá (2015)"
		predictor = "αⱼ + βᵢ − γ(θᵢ − φⱼ)²"
		symbols   = "θᵢ is the position of user i, φⱼ the position of account j, αⱼ the account's popularity, " +
			"βᵢ the user's interest in politics, and γ the weight of the distance between them"
	)
	p.say("We estimated ideological positions with perch %s, from %s.",
		run.Record.Versions["perch"], describeSize(run.Record.Data, run.Fit.Family))
	switch {
	case run.Fit.Mismatch != "":
		p.say("We used our own variant of %s, in which %s.", source, symbols)
	case run.Fit.Family.Counted():
		p.say("We adapted %s to counts. The count for user i and account j is negative binomial with the log mean "+
			"%s, where %s.", source, predictor, symbols)
	case run.Fit.InPlane():
		p.say("We extended %s to two dimensions. User i follows account j with the log odds %s, where %s. "+
			"The positions are points in a plane.", source, "αⱼ + βᵢ − γ‖θᵢ − φⱼ‖²", symbols)
	default:
		p.say("In %s, user i follows account j with the log odds %s, where %s.", source, predictor, symbols)
	}
	if one := run.Record.StageOne; one != nil {
		p.describePriors(one.Model)
	}
	p.say("The model is estimated in two stages, first for the accounts and then for the users.")
}

func (p *paragraph) describePriors(program string) {
	if filepath.Ext(program) == ".stan" {
		p.say("The priors are those of our Stan program, %s.", filepath.Base(program))
		return
	}
	p.say("The prior on θ is standard normal, and φ, α and β have hierarchical normal priors.")
	if program == "plane" {
		p.say("The two coordinates of θ are independent, and those of φ have a covariance matrix of their own.")
	}
	if program == "party" {
		p.say("The prior on φ has a mean and a standard deviation for each party, so party labels inform the " +
			"accounts' positions.")
	}
}

func (p *paragraph) describeSavedFit(run *results.Run) {
	p.say("We took the parameters of %s from an earlier fit of the model, which sets the scale's origin, unit "+
		"and direction.", plain.Count(len(run.Defining()), "account"))
	if run.Fit.Scale != "" {
		p.say("Zero and the unit are the mean and standard deviation of θ among that fit's users.")
	}
}

var (
	methodNames = map[string]string{
		"mh":          "Metropolis–Hastings sampling",
		"quadrature":  "numerical integration",
		"random-walk": "random-walk Metropolis sampling",
	}
	interestPriors = map[model.InterestPrior]string{
		model.WideInterest: "To suit users with few follows, we gave the prior on β a standard deviation " +
			"of at least 3.",
		model.StageOneInterest: "The prior on β was the fitted one.",
	}
)

func (p *paragraph) describeStageTwo(run *results.Run, scored int) {
	two := run.Record.StageTwo
	p.say("In stage two we estimated θ by %s (random seed %s) for the %s who followed an account with a position. "+
		"We averaged each user's posterior over %s of the accounts' parameters, to carry their uncertainty.",
		methodNames[two.Method], decode(two.Settings).Seed, plain.Count(scored, "user"),
		plain.Count(min(two.Draws, len(run.Fit.Draws)), "draw"))
	if prior, known := interestPriors[two.InterestPrior]; known {
		p.say("%s", prior)
	}
	if two.UserDraws > 0 {
		p.say("We also kept %s of θ from each user's posterior.", plain.Count(two.UserDraws, "draw"))
	}
}

// jobKey matches a stage's key in the job file, which means nothing to the reader of a paper.
var jobKey = regexp.MustCompile(`\bstage[12]\.[a-z]`)

// describeWarnings gives each warning's first sentence, which says what is wrong. The rest
// is advice to whoever runs perch.
func (p *paragraph) describeWarnings(run *results.Run) {
	if run.Fit.Shortfall != "" { // its warning is about a key
		p.say("The fit did not converge, so none of these estimates is reliable.")
	}
	one := run.Record.StageOne
	unanchored := one != nil && len(one.Left)+len(one.Right) == 0
	for _, warning := range run.Record.Warnings() {
		if warning.Kind == model.WeakAnchors && unanchored { // describeScale has said so
			continue
		}
		fault, _, _ := strings.Cut(warning.Text+" ", ". ")
		if !jobKey.MatchString(fault) {
			p.say("%s.", fault)
		}
	}
}
