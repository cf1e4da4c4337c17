# shellcheck shell=bash
# Writes the page of a binding's benchmark in results/.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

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
