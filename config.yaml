# A perch job. As it stands it runs on the data that "perch simulate" writes.
# Paths are relative to this file. Apart from the input and the anchors, every
# value shown is the default; docs/job-file.md lists the other keys.

input:
  follows: simulated/follows.csv    # user,account rows; or a folder, a glob, a list
  accounts: simulated/accounts.csv  # optional: account, party and any other columns

anchors:                  # parties or account names; left is negative
  left: [D]
  right: [R]

seed: 1
workers: 0                # 0 = the cores this process may use

sample:                   # who enters stage one
  users: 10000
  min_follows: 11         # lowered, as far as 2, until so many users qualify
  min_followers: 20       # within the sample; the paper used 201
  accounts: 300           # at most, the most followed; the others are placed on the scale
  holdout: 0              # the share of users kept from the fit, for "perch compare --follows"

stage1:
  model: marginal         # a built-in model, or the path of a .stan file
  chains: 2
  draws: 0                # per chain; 0 = 300 to 500, as convergence needs

scale:
  users: all              # who defines zero and the unit; or sample, as published
  accounts: all           # who may enter stage one; or listed, or COLUMN=VALUE
  dimensions: 1           # or 2, for a system of several parties

stage2:
  method: mh              # or quadrature; or random-walk, the published sampler
  draws: 100              # stage-one draws carried through, evenly thinned
  interest_prior: wide    # or stage-one, as published

output:
  dir: results
  format: csv             # or parquet
  draws: 0                # draws of theta for each user, in user-draws.csv
