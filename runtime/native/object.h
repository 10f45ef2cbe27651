/* A program's hot entries as an object file, which the JIT loads and `abg build` links. */
#ifndef ABG_NATIVE_OBJECT_H
#define ABG_NATIVE_OBJECT_H

#include <llvm-c/Error.h>

#include "runtime/native/plugin.h"

/* Appends a position-independent object file that defines NATIVE_CODE_SYMBOL. */
bool object_write(const ObjectRequest *request, Text *object, Error *error);

/* Readies LLVM's code generator for this architecture. It may be called again. */
bool object_prepare_llvm(Error *error);

/* Returns true if `failure` is NULL. Otherwise releases it, and puts its message in `error`. */
bool object_succeeded(LLVMErrorRef failure, Error *error);

#endif
