# Completion for voidscope. Commands and options come from the program's own help, and probes and
# devices from its listings. The other values are listed here, and must be kept up with the help.

_voidscope_values() {
    case $2 in
    --probe) "$1" probes --json | sed -n 's/^ *"name": "\(.*\)",$/\1/p' ;;
    --device) echo auto gpu all && "$1" devices --json | sed -n 's/^ *"id": "\(.*\)",$/\1/p' ;;
    --radii) echo ccdc uff ;;
    --forcefield) echo auto uff dreiding trappe-zeo ;;
    --charges) echo auto file forcefield predict none ;;
    --disorder) echo major all ;;
    --solvent) echo keep free all ;;
    --for) echo raspa2 raspa3 graspa ;;
    --task) echo analyze isotherm diffusion ;;
    --method) echo auto md tst ;;
    --pockets) echo blocked open ;;
    --truncation) echo auto plain shifted tail ;;
    --quantum) echo auto none ;;
    --cost) echo hard energy ;;
    --measure) echo diameters surface volume occupiable psd all none ;;
    --jit) echo always never auto ;;
    --kernel) echo culled all-atoms && [ "${COMP_WORDS[1]}" = bench ] && echo both energy all none ;;
    --jobs) echo sphere measures hard-co2 methane co2 all none ;;
    --segment) echo flood fmm ;;
    --format) echo cif cssr v1 cuc xyz pdb poscar car lammps ;;
    --block-format) echo raspa2 raspa3 ;;
    --along) echo a b c ;;
    esac
}

_voidscope() {
    local program=${1/#\~/$HOME} word=$2 before=$3 words
    if [ "$COMP_CWORD" = 1 ]; then
        words=$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-[A-Za-z0-9-]*\) .*/\1/p')
    else
        words=$(_voidscope_values "$program" "$before")
    fi 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With no match, the shell offers files.
complete -o default -F _voidscope voidscope
