#include "analysis/diff/added_locations.h"

#include "model/trace.h"

namespace irscope {

bool onlyTracksLocations(const Trace &trace) {
    bool hasUnit = false;
    for (std::uint32_t id = 0; id < trace.templateCount(); ++id)
        if (const std::string &text = trace[TemplateId{id}].text;
            text.starts_with("distinct !DICompileUnit(")) {
            if (text.find("emissionKind: NoDebug") == std::string::npos)
                return false;
            hasUnit = true;
        }
    return hasUnit;
}

} // namespace irscope
