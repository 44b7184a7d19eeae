# Completion for all tools of ds. It reads their --help, so it knows every flag.

_ds() {
    local tool=$1 word=$2 previous=$3 help value choices store=${DS_STORE:-.ds} i
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=''
    help=$("${tool/#\~/$HOME}" --help 2>/dev/null)
    value=$(awk -v flag="$previous" '/^  -/ && index("," $1 ",", "," flag ",") && $0 ~ /^  [^ ]+ [^ ]/ { print $2 }' <<<"$help")

    if [[ $previous == --domain ]]; then
        for ((i = 1; i < COMP_CWORD; i++)); do
            [[ ${COMP_WORDS[i]} != @(-d|--store) ]] || store=${COMP_WORDS[i + 1]/#\~/$HOME}
        done
        choices=$(find "$store/" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' 2>/dev/null | grep -xE '[[:alnum:]_.@-]+')
    elif [[ $value == DIR ]]; then
        compopt -o dirnames 2>/dev/null
    elif [[ $value == *'|'* ]]; then
        choices=${value//|/ }
    elif [[ -z $value && $word == -* ]]; then
        choices=$(awk '/^  -/ { gsub(",", " ", $1); print $1 }' <<<"$help")
    elif [[ -z $value && $tool == *ds-sites ]]; then
        choices='add del update list find mail'
    elif [[ $value == @(''|FILE|PATH|PROGRAM) ]]; then
        compopt -o default 2>/dev/null
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}

complete -F _ds ds-{bridge,dump,embed,erase,exec,fetch,filter,index,list,mcp,parse,query,run,serve,show,sites,sql,status,why}
