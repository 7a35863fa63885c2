# shellcheck shell=bash
# What the other scripts share. They run from any folder, and build under build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# The interpreter that Debian's Python packages serve.
export python=/usr/bin/python3 PYTHONDONTWRITEBYTECODE=1

# shellcheck disable=SC2034 # the scripts that source this use it
build_packages=(autoconf automake gcc libc6-dev make nasm pkg-config libcsv-dev libdw-dev libelf-dev
    libglib2.0-dev libjansson-dev libpfm4-dev libzip-dev libzydis-dev)

# Installs those of the Debian packages that are missing.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "Not a Debian system: assuming that the like of these is installed: $*" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists at hand" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Usage: build FOLDER [CONFIGURE-ARGUMENT...]
# FOLDER is directly under the root; a relative path to the sources lets the root have any name.
build() {
    local folder=$root/$1
    shift
    [[ -x $root/configure ]] || (cd "$root" && autoreconf -i 2>&1 | sed '/: installing /d' >&2)
    mkdir -p "$folder"
    [[ -f $folder/Makefile ]] || (cd "$folder" && ../configure -q "$@" >&2)
    make -s -j"$(nproc)" -C "$folder" V=0 >/dev/null
}
