/// Recognises the debug locations that the window adds to source that is compiled without -g.
#pragma once

namespace irscope {

class Trace;

/// Returns true if the module's debug info only tracks locations, and is not emitted.
[[nodiscard]] bool onlyTracksLocations(const Trace &trace);

} // namespace irscope
