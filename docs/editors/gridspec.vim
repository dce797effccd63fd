" Colours for gridspec. Copy this file to ~/.config/nvim/syntax/gridspec.vim, or to ~/.vim/syntax/.
if exists("b:current_syntax") | finish | endif

syntax keyword Keyword and or not in is let until where within from using mod ties by reachable as of gives
syntax keyword Statement if else for while seek play require go print
syntax keyword Boolean true false infinity
syntax keyword StorageClass blocks once ragged filled apart
syntax match Structure /\v^(puzzle|input|symbols|looks|state|move|after|answer|judge|fn|enum|example)>/
syntax match Statement /\v((^|[{;])\s*)@<=(read|grid|expect|ignore|cases|cost|stop)>([[.]|\s*[-+*/%]?\=)@!/
syntax match Statement /\v((^|[{;])\s*)@<=(each|settle|suppose|wait|break|continue|return)>([[.]|\s*[-+*/%]?\=)@!/
syntax match Statement /\v<take>(\s+((in|is|and|or|not|if|else|for)>)@!\h)@=/
syntax match Keyword /\v<(distinct|estimate)>(\s+((in|is|and|or|if|else|for)>)@![[:alnum:]_(])@=/
syntax match Keyword /\v<(any path|min (cost|peak)( per cell)?|max cost|(count|count best|on best) paths)>/
syntax match Keyword /\v(<ignore\s+)@<=prose>/
syntax match Number /\v<\d[0-9_]*>/
syntax match Character /\v'(\\.|[^'\\])'/
syntax region String start=/"/ skip=/\\./ end=/"/ oneline
syntax region String start=/"""/ end=/^\s*"""/
syntax match Comment +//.*+ contains=@Spell
syntax sync fromstart

let b:current_syntax = "gridspec"
