#!/bin/sh
# Usage: examples/reproduce.sh PERCH [DATA]
#
# Fits the matrix of Barberá (2015), and compares the result with his posterior.
# The two files are downloaded, or copied from the folder DATA.
set -eu
perch=$1
data=${2:-}
examples=$(dirname "$0")
out=$(dirname "$examples")/reproduce
mkdir -p "$out"

matches() {
  [ -f "$1" ] && [ "$({ sha256sum 2>/dev/null || shasum -a 256; } <"$1" | cut -c1-64)" = "$2" ]
}

# fetch NAME FOLDER_IN_DATA URL SHA256
fetch() {
  if matches "$out/$1" "$4"; then
    return
  elif [ -z "$data" ]; then
    curl --fail --silent --show-error --location --retry 2 --output "$out/$1.part" "$3"
  elif [ -f "$data/$1" ]; then
    cat "$data/$1" >"$out/$1.part"
  else
    cat "$data/$2/$1" >"$out/$1.part"
  fi
  if ! matches "$out/$1.part" "$4"; then
    rm "$out/$1.part"
    echo "$1 does not have the SHA-256 $4; get it from $3" >&2
    exit 1
  fi
  mv "$out/$1.part" "$out/$1"
}

github=https://raw.githubusercontent.com
fetch ustweet.rda us-2012 \
  $github/kosukeimai/emIRT/0c44dedb206df45f4dc33177edc7e8b17c658b32/data/ustweet.rda \
  2c3781c9033bed1d6ab2d64f2a24d839a488456d026c27e4ba50c4b747c19544
fetch posterior_samples.rdata tweetscores \
  $github/pablobarbera/twitter_ideology/5df1a01d7bc6e6133fd568b0824ef97a3d19927f/pkg/tweetscores/data/posterior_samples.rdata \
  71aa4b8938c1d4f5538fa6da50f3d5bc21a7a823383f6ef1c2221d1581d426ec

"$perch" import "$out/posterior_samples.rdata" --out "$out/published"
"$perch" run "$examples/barbera-2015.yaml"
echo
"$perch" compare "$out/published" "$out/perch"
