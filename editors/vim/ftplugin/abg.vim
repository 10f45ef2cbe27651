if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:# commentstring=#\ %s expandtab shiftwidth=4 suffixesadd=.abg
let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< suffixesadd<'
