autocmd BufNewFile,BufRead *.abg setfiletype abg
