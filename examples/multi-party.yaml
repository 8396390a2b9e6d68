# Four parties in two dimensions. From this folder, make its data with
#   perch simulate --dimensions 2 --out ../simulated/plane
# For a real system, anchor the first axis on parties at its two ends, as in
# left: [Linke, Gruene] and right: [Union, FDP].
input:
  follows: ../simulated/plane/follows.csv
  accounts: ../simulated/plane/accounts.csv
anchors:
  left: [D]
  right: [R]
  top: [P]                # optional, like bottom: the sign of the second axis
scale:
  dimensions: 2
output:
  dir: ../simulated/plane/results
