#include "invocation.h"

namespace irscope::cli {

Command searchCommand() {
    return {"search", steps, "", ""};
}

} // namespace irscope::cli
