/// Takes a module through a processor's code generator, a step for each pass on each unit.
#pragma once

#include "worker/common/tables.h"

namespace llvm {
class Module;
}

namespace irscope {

class Recorder;

/// Ends the run, of which `latest` was the last step so far, with its record or its export. An export of code
/// at a step of code generation leaves out the optional passes after that step; one at an earlier step has
/// them all.
[[noreturn]] void generateInSteps(llvm::Module &module, const RunRequest &request, Tables &tables,
                                  Recorder *recorder, StepIndex latest);

} // namespace irscope
