// The data block's part that every built-in model shares: the sampled follows.
int<lower=1> n_users;
int<lower=1> n_accounts;
int<lower=1> n_follows;
// User i follows followed[first_follow[i] : first_follow[i + 1] - 1].
array[n_follows] int<lower=1, upper=n_accounts> followed;
array[n_users + 1] int<lower=1> first_follow;
vector<lower=0>[n_accounts] followers;
