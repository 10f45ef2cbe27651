" Vim syntax file for abg, a language for abstract board games.

if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,192-255

" These words are reserved.
syntax keyword abgBoolean true false
syntax keyword abgWordOperator and or not in
syntax keyword abgStatement else if then for put remove shift require return written let var forbid

" The others are matches, so that a later one can overrule an earlier. These are names unless they begin a line or a clause.
function! s:Opening(group, words) abort
  let l:start = '\%(^\s*\|[{;]\s*\|\<\%(neutral\|compulsory\|each\|after\|draw\)\s\+\)\@40<='
  execute 'syntax match' a:group '/\<\%(' . join(split(a:words), '\|') . '\)\>\%(\s*[-+|&]\==\)\@!\&' . l:start . '\k\+/'
endfunction

function! s:Anywhere(group, words, after) abort
  execute 'syntax match' a:group '/\<\%(' . join(split(a:words), '\|') . '\)\>' . a:after . '/'
endfunction

call s:Anywhere('abgBuiltin', 'points obstacles pieces empty me they my their mover stuck touched captured moved victim', '')
call s:Anywhere('abgBuiltin', 'nowhere nothing dimensions side kind bool abs min max xor count all any sum union by_side', '')
call s:Anywhere('abgBuiltin', 'as old can first only point coord plane extent offset repeat reverse relation value_of', '')
call s:Anywhere('abgBuiltin', 'kind_at units at attacks attackers lattice skewed terrain graph', '')
call s:Anywhere('abgKeyword', 'extends alternate together value win loss score when forbidden of do loses relate image', '')
call s:Anywhere('abgKeyword', 'reversible becomes from to achieved failed avoids assume serves with on draw turns without', '')
call s:Anywhere('abgKeyword', 'at as rank units', '(\@!')
call s:Opening('abgDeclaration', 'abg game import without param const fn enum board sides turns neutral piece move step')
call s:Opening('abgDeclaration', 'compulsory start each after resolve mapping positional reducible strategy settle target')
call s:Opening('abgDeclaration', 'repetition draw evaluate goal model plan display test')
call s:Opening('abgClause', 'moves captures reaches strikes on aims holes obstacles wrap shared names needs tries')
call s:Opening('abgClause', 'matters try budget risk inverse features properties sets position play legal illegal perft')
call s:Opening('abgClause', 'outcome expect')
call s:Opening('abgClause', 'style columns colours symbol edges place shade border bar pits hide')

syntax match abgNumber /\<\d\+\>/
syntax match abgOperator /->\|\.\.\|[-+*\/%&|<>=]=\=\|!=/
syntax match abgEscape /\\["\\]/ contained
syntax region abgString start=/"/ end=/"\|$/ contains=abgEscape
syntax match abgComment /#.*/ contains=@Spell

highlight default link abgBoolean Boolean
highlight default link abgWordOperator Operator
highlight default link abgStatement Statement
highlight default link abgBuiltin Function
highlight default link abgKeyword Keyword
highlight default link abgDeclaration Structure
highlight default link abgClause Label
highlight default link abgNumber Number
highlight default link abgOperator Operator
highlight default link abgEscape SpecialChar
highlight default link abgString String
highlight default link abgComment Comment

let b:current_syntax = 'abg'
