# shellcheck shell=bash
# What the scripts of CI share: running a step, and fetching what it needs.

# Tools and packages that the scripts download are kept here.
# shellcheck disable=SC2034
cache=${XDG_CACHE_HOME:-$HOME/.cache}/soonest

step() {
    printf '\n== %s %s\n' "$(date +%T)" "$*"
    "$@"
}

# from_debian PACKAGE... installs those of the packages that are missing.
from_debian() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || return 0
    step apt-get update -qq
    step apt-get install -y -qq --no-install-recommends "$@"
}

# from_conda_forge NAME PACKAGE... installs the packages in $cache/NAME, unless that has been done.
from_conda_forge() {
    [[ -d $cache/$1/bin ]] || step micromamba create --yes --quiet --prefix "$cache/$1" --channel conda-forge "${@:2}"
}

# use_venv FOLDER activates a virtual environment of Python's, and makes it if it is not there.
use_venv() {
    [[ -d $1 ]] || "$(command -v python3 || command -v python)" -m venv "$1"
    # The folder is bin, or on Windows Scripts.
    # shellcheck disable=SC1090
    source "$1"/*/activate
}
