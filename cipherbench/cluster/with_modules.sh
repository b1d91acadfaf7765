# Loads environment modules on a cluster's node, and then becomes a job.
#
#   bash with_modules.sh REFUSAL_FILE MODULE... -- COMMAND...
#
# Snakemake's own `envmodules` would run the job even if a module failed to load.

refuse() {
    echo "error: $1" >&2
    printf '%s' "$1" >"$refusal_file"
    exit 2
}

refusal_file=$1
shift
modules=()
while [[ $1 != -- ]]; do
    modules+=("$1")
    shift
done
command=("${@:2}")

if ! type module >/dev/null 2>&1; then # only login shells define it
    path=$PATH
    for start in "${MODULESHOME:-/usr/share/modules}/init/bash" /etc/profile; do
        if [[ -r $start ]] && ! type module >/dev/null 2>&1; then source "$start"; fi
    done
    PATH=$path:$PATH
    type module >/dev/null 2>&1 || refuse "the site file lists modules, and the node has no module command"
fi
tree=$PYTHONPATH
for name in "${modules[@]}"; do
    module load "$name" || refuse "the node cannot load the module '$name'; see: module avail"
done
# A module's Python is not the one that runs the job.
unset PYTHONHOME
PYTHONPATH=$tree exec "${command[@]}"
