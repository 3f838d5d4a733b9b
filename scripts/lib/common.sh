# shellcheck shell=bash
# Shared by the scripts: where things are, and how missing Debian packages get installed.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export PATH="$PATH:/usr/sbin:/sbin"

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the comment at the top of the calling script.
usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

wrong_usage() {
    echo "${0##*/}: $*" >&2
    usage >&2
    exit 2
}

# need_packages LIST... installs what scripts/packages/LIST.txt names and the machine lacks.
need_packages() {
    local list wanted=() missing=()
    for list in "$@"; do
        mapfile -t -O "${#wanted[@]}" wanted < <(sed '/^#/d; /^$/d' "$root/scripts/packages/$list.txt")
    done
    command -v dpkg-query >/dev/null || die "this needs Debian; elsewhere, install these and use CMake: ${wanted[*]}"
    mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) \
        <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u))
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    if [ "$(id -u)" = 0 ]; then
        "$root/scripts/lib/install-packages" "${missing[@]}" >&2
    elif command -v sudo >/dev/null; then
        sudo "$root/scripts/lib/install-packages" "${missing[@]}" >&2
    else
        die "there is no sudo; run this as root first: $root/scripts/lib/install-packages ${missing[*]}"
    fi
}

# Prints the folder that a flavour of scripts/build writes to.
build_folder() {
    if [ "$1" = release ]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# The JavaScript linters and the test clients. Building needs none of them.
need_node_modules() {
    command -v npm >/dev/null || need_packages node
    if ! cmp -s "$root/package-lock.json" "$root/node_modules/installed-lock.json"; then
        (cd "$root" && npm ci --no-audit --no-fund --ignore-scripts && cp package-lock.json node_modules/installed-lock.json)
    fi
}
