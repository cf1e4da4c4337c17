# shellcheck shell=bash
# Builds a binding with CMake.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# Installs those of the Debian packages that are missing.
need_packages() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || return 0
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends "$@"
}

# build BINDING FOLDER [CMAKE OPTION...] builds a binding in a folder under target/.
build() {
    cmake -S "$checkout/bindings/$1" -B "$checkout/target/$2" -G Ninja --log-level=WARNING \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:3}"
    cmake --build "$checkout/target/$2"
}
