#!/usr/bin/env bash
# Checks and times match3 on this machine's NVIDIA card, and writes one report. It needs only the
# driver, bash and coreutils, and uses compute-sanitizer and PyTorch if it finds them.
set -uo pipefail

usage="usage: run.sh [--device cuda:N] [--seconds N] [--python PROGRAM] [--report FILE] [--small]
  --seconds  the time for everything (default 480)
  --python   a Python that has PyTorch (default: python3, if it has)
  --report   default: report.txt in the working folder
  --small    tiny sizes, to try the script itself"

refuse() {
  printf 'run.sh: %s\n' "$1" >&2
  exit 2
}

device=cuda seconds=480 python="" report=report.txt small=""
while (($#)); do
  case $1 in
    --device | --seconds | --python | --report)
      [[ -n ${2-} ]] || refuse "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift
      ;;
    --small) small=yes ;;
    -h | --help) echo "$usage" && exit ;;
    *) refuse "unknown argument $1; see run.sh --help" ;;
  esac
  shift
done
[[ $device =~ ^cuda(:[0-9]+)?$ ]] || refuse "--device is $device; use cuda or cuda:N"
[[ $seconds =~ ^[1-9][0-9]{0,5}$ ]] || refuse "--seconds is $seconds; use a whole number from 1 to 999999"
{ : >"$report"; } 2>/dev/null || refuse "cannot write $report; name another file with --report"

match3=$(dirname "${BASH_SOURCE[0]}")/match3
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
# A part that is out of time gets an interrupt, so that it prints what it has, and is then killed.
readonly grace=2
summary="" verdict=passed running="" stopped=""
trap 'stopped=yes; kill -INT $running 2>/dev/null' INT TERM

conclude() {
  printf -v summary '%s%-22s %s\n' "$summary" "$1" "$2"
  printf '%-22s %s\n' "$1" "$2" >&2
}

# Usage: part NAME PERCENT COMMAND... The command may take that share of the whole time, if so much is left.
part() {
  local name=$1 limit=$((seconds * $2 / 100)) left=$((seconds - SECONDS - grace - 1)) began=$SECONDS status outcome
  shift 2
  ((limit <= left)) || limit=$left
  if [[ -n $stopped ]] || ((limit < 1)); then
    verdict=FAILED
    conclude "$name" "NOT RUN: interrupted, or no time was left"
    return 1
  fi
  timeout --signal INT --kill-after "$grace" "$limit" "$@" >"$scratch/output" 2>&1 </dev/null &
  running=$!
  # A signal ends a wait early. The shell's note on a killed command would repeat ours.
  wait $running 2>/dev/null
  status=$?
  [[ -z $stopped ]] || wait $running 2>/dev/null
  running=""
  if ((status == 0)); then
    outcome="ok in $((SECONDS - began)) s"
  elif ((status == 124 || (status == 137 && SECONDS - began >= limit))); then
    outcome="TIMED OUT after $limit s" verdict=FAILED
  else
    outcome="FAILED with status $status" verdict=FAILED
  fi
  conclude "$name" "$outcome"
  { printf '\n== %s: %s\n$ %s\n' "$name" "$outcome" "$*" && cat "$scratch/output"; } >>"$scratch/details"
  return "$status"
}

find_sanitizer() {
  PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:/opt/cuda/bin command -v compute-sanitizer
}

verify=(verify --device "$device") bench=(bench --device "$device") train=(train --device "$device")
if [[ -n $small ]]; then
  verify+=(--steps 10k)
  bench+=(--time 10ms)
  train+=(--steps 40 --boards 8 --batch 8 --warmup 0 --filters 2 --filter-sizes 3 --hidden 8 --games 20)
fi

: >"$scratch/details"
if command -v nvidia-smi >/dev/null; then
  part nvidia-smi 12 nvidia-smi
fi
# What match3 itself opens decides whether this is a card.
card="NO GPU: match3 could not open $device, so nothing here comes from one."
if part device 15 "$match3" eval --agent random --games 1 --device "$device"; then
  card="Device: $(sed -n 's/^device: //p' "$scratch/output")"
fi
if [[ $card == *stand-in* ]]; then
  card="NO GPU: this is the stand-in driver on the CPU, and no time here says anything about a card."
fi

# The shares add up to more than the whole, since each is a ceiling. What matters most comes first.
part verify 20 "$match3" "${verify[@]}"
part train 25 "$match3" "${train[@]}" --out "$scratch/fast"
part "bench env" 15 "$match3" "${bench[@]}" --only gpuenv
part "bench train, PyTorch" 25 "$match3" "${bench[@]}" --only train ${python:+--python "$python"}
part "train, paper schedule" 10 "$match3" train --preset paper --steps 100k --games 0 "${train[@]:1}" --out "$scratch/paper"
if sanitizer=$(find_sanitizer); then
  # The program asks for one parameter past a kernel's last, to count them: an error by design.
  part "verify, sanitized" 100 "$sanitizer" --error-exitcode 1 --report-api-errors no "$match3" "${verify[@]}" --steps 10k
else
  conclude "verify, sanitized" "left out: there is no compute-sanitizer"
fi

if [[ $verdict == passed && $card == NO* ]]; then
  verdict="passed, but NOT ON A GPU"
fi
{
  echo "match3 GPU check: $verdict"
  echo "$card"
  [[ -z $small ]] || echo "The sizes were tiny (--small)."
  echo "$(date -u '+%F %T UTC'), $(uname -sm), $(nproc) cores, $SECONDS s of $seconds"
  cat "$(dirname "$match3")/version.txt" 2>/dev/null
  printf '\n%s' "$summary"
  cat "$scratch/details"
} >"$report" || exit 1
echo "$verdict; the report is $report"
[[ $verdict != FAILED ]]
