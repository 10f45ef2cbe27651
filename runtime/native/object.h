/* A program's hot entries as an object file, which the JIT loads and `abg build` links. */
#ifndef ABG_NATIVE_OBJECT_H
#define ABG_NATIVE_OBJECT_H

#include <llvm-c/Error.h>

#include "runtime/native/plugin.h"

/* See NativePlugin.write_object. */
bool object_write(const Program *program, Processor processor, Text *object, Error *error);

/* Returns true if `failure` is NULL. Otherwise releases it, and puts its message in `error`. */
bool object_succeeded(LLVMErrorRef failure, Error *error);

#endif
