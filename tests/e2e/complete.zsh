# zsh -f complete.zsh FOLDER LINE: types LINE and Tab into a zsh that has FOLDER's completions, and prints the result.
zmodload zsh/zpty
export folder=$1 TERM=dumb
zpty shell zsh -f -i
zpty -w shell 'fpath=($folder $fpath); autoload compinit; compinit -u -D; bindkey -e; print RE""ADY'
zpty -r shell seen '*READY*'
# Ctrl+A goes to the start of the line, which is then made a command that prints it.
zpty -w shell "$2"$'\t\C-a''print -r -- LI""NE '$'\C-e'' EN""D'
zpty -r shell seen '*END*'
print -r -- ${=${${seen##*LINE}%END*}}
