# shellcheck shell=bash
# Takes the examples out of the manual, for the tests that run them.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# code_block PAGE LANGUAGE [N] prints the Nth block in that language from a page of the manual.
code_block() {
    awk -v fence='```'"$2" -v wanted="${3:-1}" '
        $0 == "```" { inside = 0 }
        inside { print; found = 1 }
        $0 == fence && ++seen == wanted { inside = 1 }
        END { exit !found }' "$checkout/docs/$1"
}
