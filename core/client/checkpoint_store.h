/// Paused copies of workers, from which a run can go on if it would have begun with the same steps.
#pragma once

#include "base/descriptor.h"
#include "model/trace.h"
#include "protocol/resume_request.h"

namespace irscope {

struct Checkpoint {
    Descriptor socket; ///< Closing it ends the copy.
    std::shared_ptr<const Trace> trace;
    std::vector<std::string> warnings;
    std::uint32_t milliseconds = 0; ///< That a run from the start takes to get here.
};

/// A checkpoint, and what it must be told.
struct ResumePoint {
    const Checkpoint &from;
    ResumeRequest resumeRequest;
};

/// Those of one input. They outlive the run that left them.
class CheckpointStore {
public:
    /// Each holds on to the memory that its run changed afterwards.
    static constexpr std::size_t maxCount = 6;

    /// `built` are the settings that the copy's pipeline was built from; `current` those of the run that left
    /// it.
    void add(Checkpoint checkpoint, const Settings &current, Settings built);
    void clear() { entries_.clear(); }

    /// From the latest checkpoint that these settings lead to.
    [[nodiscard]] std::optional<ResumePoint> resumePointFor(const Settings &settings) const;
    /// The settings that a shortcut's pipeline was built from.
    [[nodiscard]] const Settings &builtFrom(const Checkpoint &checkpoint) const;
    [[nodiscard]] std::size_t count() const { return entries_.size(); }

private:
    struct Entry {
        Checkpoint checkpoint;
        Settings built;
        Settings followed; ///< What its steps so far went by.
    };

    [[nodiscard]] static std::optional<ResumeRequest> resumeRequestFor(const Entry &entry,
                                                                       const Settings &settings);

    std::vector<std::unique_ptr<Entry>> entries_; ///< By their time.
};

} // namespace irscope
