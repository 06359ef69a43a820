#!/usr/bin/env bash
# Saves a screenshot of each frame under each tone map. They are made aside, so the live picture is left
# alone, and a second run gives the same bytes.
#
#     TONEWIRE_LINK=$(tonewire url) examples/screenshots.sh FOLDER [SIZE [FRAME...]]
set -euo pipefail

link=${TONEWIRE_LINK:?set it to what tonewire url prints}
folder=${1:?name a folder for the pictures}
size=${2:-1280x720}
frames=("${@:3}")
((${#frames[@]})) || frames=(0 120)
token=${link#*#token=}
printf -v token %b "${token//%/\\x}" # the link has it percent-encoded

mkdir -p "$folder"
for frame in "${frames[@]}"; do
    for operator in aces agx neutral; do
        file=$folder/$operator-$frame.png
        # The token goes in on stdin, because other users can read a command line.
        if ! curl --silent --show-error --fail-with-body --header @- --output "$file.part" \
            "${link%%/#*}/capture.png?frame=$frame&size=$size&set=tonemap.operator=$operator" \
            <<<"Authorization: Bearer $token"; then
            [[ ! -f $file.part ]] || { cat "$file.part" >&2 && rm "$file.part"; }
            exit 1
        fi
        mv "$file.part" "$file"
        echo "$file"
    done
done
