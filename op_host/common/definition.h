// Helpers for an operator's definition. From the definitions, the build generates the aclnn functions and the list of
// kernels to compile, both with CANN and with the simulator.
#pragma once

#include <vector>

#include "register/op_def_registry.h"

namespace ascend_reduce {

using Types = std::vector<ge::DataType>;

Types ElementTypes();
Types FloatTypes();
Types IndexTypes();
Types HostInputTypes();

// CANN takes a list of types for each tensor, and position i of all the lists is one supported combination. This
// function makes such lists, with every combination of the choices.
//
// Example: the choices {{half, float}, {int64, int32}} give {{half, float, half, float}, {int64, int64, int32, int32}}.
std::vector<Types> AllCombinations(const std::vector<Types>& choices);

// An input that the kernel reads. CANN makes it contiguous first.
void DeclareInput(ops::OpDef& op, const char* name, const Types& types);

// The same for an input that a call may leave out. The kernel then gets a null pointer. Declare such inputs last.
void DeclareOptionalInput(ops::OpDef& op, const char* name, const Types& types);

// An input of integers that only the host reads, such as axes or k. The kernel gets its values in the tiling data.
void DeclareHostInput(ops::OpDef& op, const char* name, const Types& types);

void DeclareOutput(ops::OpDef& op, const char* name, const Types& types);

// `entry` is the name of the kernel's function, and of its file in op_kernel/. CANN finds the kernels of a built-in
// operator by their file name, and it looks in custom packages first. So `entry` must differ from the name of every
// built-in operator, even if the operator's type has no suffix.
void DeclareKernel(ops::OpDef& op, const char* entry);

}  // namespace ascend_reduce
