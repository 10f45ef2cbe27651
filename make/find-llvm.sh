#!/bin/sh
# Prints the name of an llvm-config, of version 14 or later, whose C headers are installed; or nothing.
for config in llvm-config llvm-config-19 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config-15 \
    llvm-config-14; do
    version=$("$config" --version 2>/dev/null) || continue
    if [ "${version%%.*}" -ge 14 ] && [ -f "$("$config" --includedir)/llvm-c/LLJIT.h" ]; then
        echo "$config"
        break
    fi
done
