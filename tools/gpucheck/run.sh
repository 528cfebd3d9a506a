#!/usr/bin/env bash
# Checks and times match3 on this machine's NVIDIA card. It needs only the driver, bash, coreutils
# and tar with xz, and uses PyTorch, compute-sanitizer and ncu if it finds them.
set -uo pipefail

# What matters most comes first.
readonly all_parts=(verify instructions python envs search fast quick paper pytorch ncu sanitizers)
usage="usage: run.sh [--only PART,...] [--device cuda:N] [--seconds N] [--python PROGRAM] [--report FILE] [--small]
  --only     some of: ${all_parts[*]}
  --seconds  the time for everything (default 300); each command may take a share of it
  --python   a Python that has PyTorch (default: python3, if it has)
  --report   the file to append to (default: report.txt in the working folder)
  --small    tiny sizes, to try the script itself"

refuse() {
  printf 'run.sh: %s\n' "$1" >&2
  exit 2
}

only="" device=cuda seconds=300 python="" report=report.txt small=""
while (($#)); do
  case $1 in
    --only | --device | --seconds | --python | --report)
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
parts=("${all_parts[@]}")
[[ -z $only ]] || IFS=, read -ra parts <<<"$only"
for part in "${parts[@]}"; do
  [[ $part != *" "* && " ${all_parts[*]} " == *" $part "* ]] || refuse "there is no part '$part'; there are ${all_parts[*]}"
done
[[ $device =~ ^cuda(:[0-9]+)?$ ]] || refuse "--device is $device; use cuda or cuda:N"
[[ $seconds =~ ^[1-9][0-9]{0,5}$ ]] || refuse "--seconds is $seconds; use a whole number from 1 to 999999"
{ : >>"$report"; } 2>/dev/null || refuse "cannot write $report; name another file with --report"

scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
files=$(dirname "${BASH_SOURCE[0]}")
if [[ -e $files/files.tar.xz ]]; then
  tar -xf "$files/files.tar.xz" -C "$scratch" 2>/dev/null || python3 -m tarfile -e "$files/files.tar.xz" "$scratch" ||
    refuse "cannot unpack $files/files.tar.xz; that needs tar with xz, or python3"
  files=$scratch
fi
match3=$files/match3
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:/opt/cuda/bin

# Running commands.

# A command that is out of time gets an interrupt, so that it prints what it has, and is then killed.
readonly grace=2
summary="" verdict=passed stopped=""
declare -A process limit began
trap 'stopped=yes; kill -INT "${process[@]}" 2>/dev/null' INT TERM

conclude() {
  printf -v summary '%s%-22s %s\n' "$summary" "$1" "$2"
  printf '%-22s %s\n' "$1" "$2" >&2
  printf '\n== %s: %s\n' "$1" "$2" >>"$report"
}

# Usage: start NAME PERCENT COMMAND... The command may take that share of the whole time, if so much is left.
start() {
  local name=$1 share=$((seconds * $2 / 100)) left=$((seconds - SECONDS - grace - 1))
  shift 2
  limit[$name]=$((share < left ? share : left))
  [[ -z $stopped ]] && ((${limit[$name]} >= 1)) || return
  began[$name]=$(date +%s%3N)
  echo "\$ $*" >"$scratch/$name.log"
  timeout --signal INT --kill-after "$grace" "${limit[$name]}" "$@" >>"$scratch/$name.log" 2>&1 </dev/null &
  process[$name]=$!
}

# Usage: finish NAME. It waits for the command, and appends its output to the report.
finish() {
  local name=$1 status took outcome
  if [[ -z ${process[$name]-} ]]; then
    verdict=FAILED
    conclude "$name" "NOT RUN: interrupted, or no time was left"
    return 1
  fi
  # A signal ends a wait early. The shell's note on a killed command would repeat ours.
  wait "${process[$name]}" 2>/dev/null
  status=$?
  [[ -z $stopped ]] || wait "${process[$name]}" 2>/dev/null
  unset "process[$name]"
  took=$(($(date +%s%3N) - ${began[$name]}))
  if ((status == 0)); then
    outcome="ok in $((took / 1000)).$((took % 1000 / 100)) s"
  elif ((status == 124 || (status == 137 && took >= 1000 * ${limit[$name]}))); then
    outcome="TIMED OUT after ${limit[$name]} s"
  else
    outcome="FAILED with status $status"
  fi
  ((status == 0)) || verdict=FAILED
  conclude "$name" "$outcome"
  cat "$scratch/$name.log" >>"$report"
  return "$status"
}

run() {
  start "$@"
  finish "$1"
}

# Usage: has PART PROGRAM
has() {
  command -v "$2" >/dev/null && return
  conclude "$1" "left out: there is no $2"
  return 1
}

# The parts. Their shares add up to more than the whole, since each is a ceiling.

# Of two equal flags the last counts, so these come last.
tiny_verify=() tiny_bench=() tiny_sweep=() tiny_search=() tiny_train=()
if [[ -n $small ]]; then
  tiny_verify=(--steps 10k)
  tiny_bench=(--time 10ms)
  tiny_sweep=(--boards 64)
  tiny_search=(--games 2 --budget 8)
  tiny_train=(--steps 40 --boards 8 --batch 8 --games 20)
fi
tiny_dqn=("${tiny_train[@]}" ${small:+--warmup 0 --filters 2 --filter-sizes 3 --hidden 8})
tiny_ppo=("${tiny_train[@]}" ${small:+--buffer 16 --horizon 2 --games 2})

part_verify() {
  run verify 20 "$match3" verify --device "$device" "${tiny_verify[@]}"
}

# These tests of the stand-in take their expected values from the PTX manual, and the card checks them.
part_instructions() {
  local tests='Instructions$|Comparisons$|^Test(WarpOperations|Atomics|MemoryAnd|EveryThread|MMAHas|MMAKeeps|Rounding)'
  run instructions 15 "$files/instructions.test" -test.v -test.run "$tests"
}

part_python() {
  local program=${python:-python3}
  if [[ -z $python ]] && ! python3 -c 'import importlib.util as u; assert u.find_spec("torch")' 2>/dev/null; then
    conclude python "left out: python3 has no PyTorch"
    return
  fi
  run python 20 env PYTHONPATH="$files/python" PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 MATCH3_TEST_DEVICE="$device" \
    "$program" -m pytest --quiet --tb short -p no:cacheprovider "$files/python/tests/with_torch.py"
}

part_envs() {
  local level
  for level in classic level99; do
    run "envs, $level" 12 "$match3" bench --device "$device" --only gpuenv --level $level --sweep --time 200ms \
      "${tiny_bench[@]}" "${tiny_sweep[@]}"
  done
}

part_search() {
  local play=("$match3" eval --device "$device" --games 8192 "${tiny_search[@]}")
  run "search, classic" 8 "${play[@]}" --agent "search:$files/afterstate.safetensors"
  run "search, level99" 8 "${play[@]}" --agent search --level level99
}

part_fast() {
  run fast 15 "$match3" train --device "$device" --out "$scratch/fast" "${tiny_dqn[@]}"
}

part_quick() {
  run quick 10 "$match3" train --device "$device" --algo ppo --preset quick --out "$scratch/quick" "${tiny_ppo[@]}"
}

# The whole schedule takes many minutes, so these time its start.
part_paper() {
  local precision
  for precision in float32 mixed; do
    run "paper, $precision" 8 "$match3" train --device "$device" --preset paper --precision $precision \
      --steps 30k --games 0 --out "$scratch/paper-$precision" "${tiny_dqn[@]}"
  done
}

part_pytorch() {
  run pytorch 30 "$match3" bench --device "$device" --only train --time 500ms "${tiny_bench[@]}" ${python:+--python "$python"}
}

part_ncu() {
  has ncu ncu || return
  local level metrics=(
    gpu__time_duration.sum smsp__inst_executed.sum smsp__thread_inst_executed_per_inst_executed.ratio
    dram__bytes.sum lts__t_bytes.sum sm__throughput.avg.pct_of_peak_sustained_elapsed
    sm__warps_active.avg.pct_of_peak_sustained_active
  )
  local ncu=(ncu --clock-control none --cache-control none --metrics "$(IFS=, && echo "${metrics[*]}")")
  for level in classic level99; do
    run "ncu, $level" 8 "${ncu[@]}" --launch-skip 10 --launch-count 3 \
      "$match3" bench --device "$device" --only gpuenv --level $level --time 50ms
  done
  run "ncu, search" 8 "${ncu[@]}" --kernel-name regex:imagine --launch-count 1 \
    "$match3" eval --device "$device" --agent search --games 2048
  run "ncu, fast" 10 "${ncu[@]}" --launch-skip 300 --launch-count 13 \
    "$match3" train --device "$device" --steps 20k --games 0 --out "$scratch/profiled"
}

part_sanitizers() {
  has sanitizers compute-sanitizer || return
  local tool tools=(memcheck synccheck initcheck racecheck)
  for tool in "${tools[@]}"; do
    start "$tool" 100 compute-sanitizer --tool "$tool" --error-exitcode 1 --report-api-errors explicit --print-limit 10 \
      "$match3" verify --device "$device" --steps 1
  done
  for tool in "${tools[@]}"; do
    finish "$tool"
  done
}

{
  echo "#### match3 GPU check of ${parts[*]}"
  echo "$(date -u '+%F %T UTC'), $(uname -sm), $(nproc) cores"
  cat "$files/version.txt" 2>/dev/null
  [[ -z $small ]] || echo "The sizes are tiny (--small)."
} >>"$report"
if command -v nvidia-smi >/dev/null; then
  run nvidia-smi 12 nvidia-smi
fi
# What match3 itself opens decides whether this is a card.
card="NO GPU: match3 could not open $device, so nothing here comes from one."
if run device 15 "$match3" eval --agent random --games 1 --device "$device"; then
  card="Device: $(sed -n 's/^device: //p' "$scratch/device.log")"
fi
if [[ $card == *stand-in* ]]; then
  card="NO GPU: this is the stand-in driver on the CPU, and no time here says anything about a card."
fi
echo "$card" >>"$report"

for part in "${parts[@]}"; do
  "part_$part"
done

if [[ $verdict == passed && $card == NO* ]]; then
  verdict="passed, but NOT ON A GPU"
fi
printf '\n%s\nmatch3 GPU check: %s\nIt took %s s of %s.\n\n' "$summary" "$verdict" $SECONDS "$seconds" >>"$report" || exit 1
echo "$verdict; the report is $report"
[[ $verdict != FAILED ]]
