# shellcheck shell=bash
# What the scripts of CI share: running a step, and fetching and building what it needs.

# shellcheck source=bindings/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../bindings/build.sh"

# Tools and packages that the scripts download are kept here.
# shellcheck disable=SC2034
cache=${XDG_CACHE_HOME:-$HOME/.cache}/soonest

step() {
    printf '\n== %s\n' "$*"
    "$@"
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
