#include "invocation.h"

namespace irscope::cli {

Command compareCommand() {
    return {"compare", steps, "", ""};
}

} // namespace irscope::cli
