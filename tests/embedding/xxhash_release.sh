# shellcheck shell=bash disable=SC2034
# Packs the installed xxhash.h as a release is packed, so that no test needs the network.
# The CMake options in without_xxhash hide the installed header, and name this release.
installed_xxhash=$(pkg-config --variable=includedir libxxhash)
mkdir xxHash-0.8.x
cp "$installed_xxhash/xxhash.h" xxHash-0.8.x
tar czf release.tar.gz xxHash-0.8.x
without_xxhash=(
    "-DCMAKE_IGNORE_PATH=$installed_xxhash;/usr/local/include"
    "-DCAROM_XXHASH_URL=file://$PWD/release.tar.gz"
    "-DCAROM_XXHASH_SHA256=$(sha256sum release.tar.gz | cut -d' ' -f1)"
)
