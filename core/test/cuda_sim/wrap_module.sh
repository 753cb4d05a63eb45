#!/bin/sh
# Prints the C++ file that compiles the .cu file $1 for the simulator. The unnamed namespace keeps
# the modules' names apart, as they are on a GPU, and gives every __shared__ variable a local symbol.
printf 'namespace {\n#include "%s"\n}\n' "$(realpath "$1")"
