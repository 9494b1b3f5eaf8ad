#!/bin/sh
# A GTP engine that answers each request for a move with the next line of the file `moves`, and
# then passes. It keeps its place, and a log of its commands, in the folder that it is given.
cd "$1" || exit 1
while read -r verb rest; do
  echo "$verb $rest" >>commands
  answer=
  case $verb in
  name) answer=Scripted ;;
  list_commands) answer=$(cat extensions 2>/dev/null) ;;
  boardsize) [ "$rest" -le 9 ] || answer=no ;;
  genmove)
    echo >>asked
    answer=$(sed -n "$(($(wc -l <asked)))p" moves)
    answer=${answer:-pass}
    ;;
  play) [ "$rest" != "$(cat forbidden 2>/dev/null)" ] || answer=no ;;
  place_free_handicap) answer=$(cat handicap 2>/dev/null) || answer="A1 B2" ;;
  final_status_list) answer=$(cat dead 2>/dev/null) || answer=no ;;
  restricted_genmove | kgs-genmove_cleanup | final_score) answer=no ;;
  esac
  case $answer in
  crash) exit 1 ;;
  hang) read -r _ ;;
  no) printf '? unknown command\n\n' ;;
  *) printf 'thinking aloud\n= %s\r\n\r\n' "$answer" ;;
  esac
done
