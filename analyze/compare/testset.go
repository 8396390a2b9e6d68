package compare

import (
	"slices"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// fewestUsers is the smallest test whose standard error can be believed.
const fewestUsers = 100

// Test holds follows to predict.
type Test struct {
	// Follows names the accounts as the first fit does.
	Follows *model.Follows
	// Observed reports whether an account's followers were looked for.
	Observed func(model.Account) bool
	// Unseen vouches that a fit with no record of its users saw none of these.
	Unseen bool
}

// testSet is the part of a test that is fair to every fit.
type testSet struct {
	// follows has only users who follow something, and those with the same follows together.
	follows *model.Follows
	// fits are cut down to its accounts, in its order.
	fits []*model.Fit
	// scaled says that a scale step saw some of the users.
	scaled bool
}

// newTestSet takes the users whom no step of any fit saw, if there are enough.
//
// Otherwise it takes those outside every stage one. They helped to place accounts, so it
// leaves out all that any fit placed. They also shaped the scale step, which has at most ten
// numbers to flatter them with.
func newTestSet(folders []folder, test Test) (testSet, error) {
	var sampled, later []model.Fingerprint
	for _, f := range folders {
		sampled, later = append(sampled, f.seen.Sample...), append(later, f.seen.Later...)
	}
	shared := sharedAccounts(folders, test.Observed)
	// An account that every fit placed says little of their models, and there may be thousands.
	ofAny := shared.where(func(placedBy int) bool { return placedBy < len(folders) })
	ofAll := shared.where(func(placedBy int) bool { return placedBy == 0 })
	const fewestAccounts = 3
	if len(ofAny) < fewestAccounts {
		return testSet{}, fault.Inputf("the fits and --follows share only %d accounts that a stage one fitted; "+
			"compare fits of the same accounts, on follows of those", len(ofAny))
	}
	outside := without(test.Follows, sampled)
	if set := ofAny.testSet(folders, without(outside, later)); set.follows.Len() >= fewestUsers {
		return set, nil
	}
	set := ofAll.testSet(folders, outside)
	set.scaled = len(later) > 0
	if len(ofAll) < fewestAccounts || set.follows.Len() < fewestUsers {
		return set, fault.Inputf("--follows has %d users who follow a shared account and were in no stage one, and a "+
			"comparison needs %d; make each fit with the same sample.holdout, such as 0.1, "+
			"or give other users' follows", set.follows.Len(), fewestUsers)
	}
	return set, nil
}

// readSeen sets whom the folder's fit saw.
func (f *folder) readSeen(vouched bool) error {
	seen, ok := runfolder.ReadSeen(f.dir)
	if !ok && !vouched {
		return fault.Inputf("%s does not record whose follows made its fit; give the folder that \"perch run\" or "+
			"\"perch fit\" wrote, and if an earlier perch did, run its job again, which reuses the fit. "+
			"Or add --unseen, if you know that it saw nobody in --follows", f.dir)
	}
	f.seen = seen
	return nil
}

// without returns the users who are not listed. It sorts the list.
func without(f *model.Follows, listed []model.Fingerprint) *model.Follows {
	slices.Sort(listed)
	var kept []int
	for user := range f.Len() {
		if _, found := slices.BinarySearch(listed, model.FingerprintOf(f.Users.Bytes(user))); !found {
			kept = append(kept, user)
		}
	}
	return f.SelectUsers(kept)
}

// sharedAccount is an account that every fit has.
type sharedAccount struct {
	// columns holds its index in each fit.
	columns []int
	// placedBy counts the fits whose stage one did not have it.
	placedBy int
}

type sharedList []sharedAccount

// sharedAccounts leaves out an account that the fits merged with different twins, since a
// follow of it is then a different event in each.
func sharedAccounts(folders []folder, observed func(model.Account) bool) sharedList {
	first := folders[0].fit
	shared := make(sharedList, len(first.Accounts))
	for _, f := range folders {
		inOther, inFirst := accounts.Pair(f.fit.Accounts, first.Accounts)
		for k, j := range inFirst {
			a, b := first.Accounts[j], f.fit.Accounts[inOther[k]]
			if !observed(a) || !slices.Equal(twinsOf(first, a), twinsOf(f.fit, b)) {
				continue
			}
			shared[j].columns = append(shared[j].columns, inOther[k])
			if b.Placed {
				shared[j].placedBy++
			}
		}
	}
	return slices.DeleteFunc(shared, func(a sharedAccount) bool { return len(a.columns) < len(folders) })
}

func twinsOf(fit *model.Fit, account model.Account) (names []string) {
	for _, twin := range fit.Twins {
		if twin.Of == account.Name {
			names = append(names, accounts.Fold(twin.Name))
		}
	}
	slices.Sort(names)
	return names
}

func (list sharedList) where(keep func(placedBy int) bool) sharedList {
	return slices.DeleteFunc(slices.Clone(list), func(a sharedAccount) bool { return !keep(a.placedBy) })
}

// testSet cuts the fits and the follows down to the listed accounts.
func (list sharedList) testSet(folders []folder, follows *model.Follows) (set testSet) {
	for i, f := range folders {
		columns := make([]int, len(list))
		for j, account := range list {
			columns[j] = account.columns[i]
		}
		set.fits = append(set.fits, f.fit.Select(columns))
	}
	follows = follows.SelectAccounts(set.fits[0].Names())
	set.follows = follows.SelectUsers(follows.ByPattern())
	return set
}
