#compdef rasterctl rasterd rasterd-preview
# Commands and options are those that the program's --help names.

local -a commands command
commands=($($words[1] --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\).*/\1/p'))
command=(${words[2,CURRENT-1]})
command=(${command:*commands})

if [[ $words[CURRENT-1] == (--socket|--config|--scene|--state|--output|-o) ]]; then
	_files
elif [[ $words[CURRENT] == -* ]]; then
	compadd -- $($words[1] $command[1] --help 2>/dev/null |
		sed 's/rasterctl [a-z]* --//; $a --help --version' | grep -o -e '--[a-z][a-z-]*' | sort -u)
elif (($#commands && !$#command)); then
	compadd -- $commands
else
	_files
fi
