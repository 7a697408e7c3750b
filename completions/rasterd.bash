# Completes rasterctl, rasterd and rasterd-preview. Commands and options are those that their --help names.

_rasterd_complete() {
	local program=$1 current=$2 previous=$3 commands command word words
	COMPREPLY=()
	case $previous in
	--socket | --config | --scene | --state | --output | -o) return ;;
	esac
	commands=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\).*/\1/p')
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ -z $command && $'\n'$commands$'\n' == *$'\n'"$word"$'\n'* ]] && command=$word
	done
	if [[ $current == -* ]]; then
		words=$("$program" ${command:+"$command"} --help 2>/dev/null |
			sed 's/rasterctl [a-z]* --//; $a --help --version' | grep -o -e '--[a-z][a-z-]*' | sort -u)
	elif [[ -z $command ]]; then
		words=$commands
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where that offers nothing, the shell offers files.
complete -o default -F _rasterd_complete rasterctl rasterd rasterd-preview
