#!/bin/sh
# Gives dead = A (1 + k / k1)^-beta for each k of a task. It picks the numbers out of the line by
# their order, which is that of the study's parameters, then the seed, then the values of k.
while read -r task; do
  printf '%s\n' "$task" | awk '{
    gsub(/"[^"]*"|[][{}:,]/, " ")
    for (i = 5; i <= NF; i++) list = list sprintf("%s%.17g", i > 5 ? ", " : "", $1 * (1 + $i / $2) ^ (-$3))
    print "{\"dead\": [" list "]}"
  }'
done
