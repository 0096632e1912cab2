#!/bin/sh
# Clones public repositories of SmileBASIC programs into a folder, and counts the programs that run.
# repositories.txt has each repository and its commit. programs.txt has each program's path and,
# for a packed project, the program in it to start.
set -eu
folder=${1:?usage: sh tests/real-programs/run.sh FOLDER}
lists=$(dirname "$0")
egao=${EGAO:-egao}
"$egao" --version

while read -r repository commit; do
    clone=$folder/$repository
    if [ ! -d "$clone" ]; then
        git clone --quiet --no-checkout --config core.autocrlf=false "https://github.com/$repository" "$clone"
    fi
    git -C "$clone" checkout --quiet "$commit"
done <"$lists/repositories.txt"

mkdir -p "$folder/results"
passed=0
total=0
while read -r program entry; do
    total=$((total + 1))
    result=$folder/results/$total-$(basename "$program")
    if "$egao" run "$folder/$program" ${entry:+--entry "$entry"} --headless --frames 600 --seed 1 \
        --screenshot "$result.png" >"$result.log" 2>&1 </dev/null; then
        passed=$((passed + 1))
    else
        echo "FAILED $program: see $result.log"
    fi
done <"$lists/programs.txt"
echo "$passed of $total programs run without an error"
