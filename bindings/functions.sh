# shellcheck shell=bash
# What the scripts of CI and of the bindings share.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# Tools and packages that the scripts download are kept here.
# shellcheck disable=SC2034
cache=${XDG_CACHE_HOME:-$HOME/.cache}/soonest

step() {
    printf '\n== %s\n' "$*"
    "$@"
}

# Installs those of the Debian packages that are missing.
need_packages() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || return 0
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends "$@"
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

# build BINDING FOLDER [CMAKE OPTION...] builds a binding in a folder under target/.
build() {
    cmake -S "$checkout/bindings/$1" -B "$checkout/target/$2" -G Ninja --log-level=WARNING \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:3}"
    cmake --build "$checkout/target/$2"
}

# code_block PAGE LANGUAGE [N] prints the Nth block in that language from a page of the manual.
code_block() {
    awk -v fence='```'"$2" -v wanted="${3:-1}" '
        $0 == "```" { inside = 0 }
        inside { print; found = 1 }
        $0 == fence && ++seen == wanted { inside = 1 }
        END { exit !found }' "$checkout/docs/$1"
}

# processor FIELD prints what Linux says of the processor under that name.
processor() {
    sed -n "s/^$1\s*: //p" /proc/cpuinfo | head -1
}

# write_results BINDING TITLE VERSIONS COMMAND... rewrites the binding's page in results/ with what
# the command prints, unless that fails.
write_results() {
    local figures
    figures=$("${@:4}") || return
    tee "$checkout/results/$1.md" <<PAGE
# Results: $2

\`bindings/$1/bench/run\` measures all of this and rewrites this page. [The manual](../docs/$1.md) says
how to use the binding.

- Processor: $(processor 'model name') (family $(processor 'cpu family'), model $(processor model)), $(nproc) cores
- Versions: $3, $(rustc --version | cut -d' ' -f1-2)

$figures
PAGE
}
