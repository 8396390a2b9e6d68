package model

// Tally counts what was dropped or merged on the way from the files to the fit.
type Tally map[Reason]int

// Reason says why something was dropped or merged. Its value is a key in run.json.
type Reason string

// The reasons.
const (
	TitleRows           Reason = "title_rows"
	RepeatedHeaders     Reason = "repeated_headers"
	IncompleteRows      Reason = "incomplete_rows"
	ZeroCounts          Reason = "zero_counts"
	TotalRows           Reason = "total_rows"
	IgnoredColumns      Reason = "ignored_columns"
	MissingCells        Reason = "missing_cells"
	RepeatedFollows     Reason = "repeated_follows"
	PrefixedIDs         Reason = "prefixed_ids"
	FloatIDs            Reason = "float_ids"
	OptedOutUsers       Reason = "opted_out_users"
	OptedOutFollows     Reason = "opted_out_follows"
	UnfinishedLists     Reason = "unfinished_lists"
	UnfinishedUsers     Reason = "unfinished_users"
	MergedUsers         Reason = "merged_users"
	MergedAccounts      Reason = "merged_accounts"
	IgnoredFiles        Reason = "ignored_files"
	UnobservedAccounts  Reason = "unobserved_accounts"
	UnnamedAccountRows  Reason = "unnamed_account_rows"
	RepeatedAccountRows Reason = "repeated_account_rows"
	ThinAccounts        Reason = "thin_accounts"
	UnplacedAccounts    Reason = "unplaced_accounts"
	CopiedLists         Reason = "copied_lists"
	HeldOutUsers        Reason = "held_out_users"
	TwinAccounts        Reason = "twin_accounts"
	UnconnectedAccounts Reason = "unconnected_accounts"
	UnfittedFollows     Reason = "unfitted_follows"
)

var reasonTexts = map[Reason]string{
	TitleRows:           "rows above the header, skipped",
	RepeatedHeaders:     "repeats of the header, skipped",
	IncompleteRows:      "rows with no user or no account, dropped",
	ZeroCounts:          "rows with a count of 0, read as no follow",
	TotalRows:           "rows of column sums, skipped",
	IgnoredColumns:      "columns of text or of row sums, ignored",
	MissingCells:        "missing cells of a matrix, read as no follow",
	RepeatedFollows:     "repeats of a follow, merged",
	PrefixedIDs:         "ids with rtweet's x in front, which was removed",
	FloatIDs:            "ids with a float's .0 at the end, which was removed",
	OptedOutUsers:       "Bluesky users who opted out, left out",
	OptedOutFollows:     "follows of Bluesky users who opted out, dropped",
	UnfinishedLists:     "follower lists that stop before their last page, not used",
	UnfinishedUsers:     "users whose list of follows stops before its last page, left out",
	MergedUsers:         "other spellings of a user, merged",
	MergedAccounts:      "other names of an account, merged",
	IgnoredFiles:        "files that hold no follows, ignored",
	UnobservedAccounts:  "accounts with no complete follower list, left out",
	UnnamedAccountRows:  "rows of the account table with no account, dropped",
	RepeatedAccountRows: "repeats of an account in its table, merged",
	ThinAccounts:        "accounts with too few followers, given no position",
	UnplacedAccounts:    "accounts beyond scale.placed, given no position",
	CopiedLists:         "users with copies of a long list of follows, scored but kept off the scale",
	HeldOutUsers:        "users held out by sample.holdout, scored but kept from the fit",
	TwinAccounts:        "twins of another account, merged into it",
	UnconnectedAccounts: "accounts that share no follower with the rest, not fitted",
	UnfittedFollows:     "follows of accounts outside the fit, not used",
}

// Describe says what was counted under a reason, and what became of it.
func (r Reason) Describe() string { return reasonTexts[r] }

// Add counts n more under a reason, and keeps reasons that never applied out.
func (t Tally) Add(reason Reason, n int) {
	if n > 0 {
		t[reason] += n
	}
}
