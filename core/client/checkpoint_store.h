/// Stores checkpoints: paused forks of a worker, from which a later run with the same first steps can resume.
#pragma once

#include "base/descriptor.h"
#include "model/trace.h"
#include "protocol/resume_request.h"
#include "protocol/settings.h"

namespace irscope {

struct Checkpoint {
    Descriptor socket; ///< Closing the socket ends the paused process.
    std::shared_ptr<const Trace> trace;
    std::vector<std::string> warnings;
    std::uint32_t milliseconds = 0; ///< The time that a run from the start takes to get here.
    std::uint64_t bytes = 0;        ///< The most that the process holds, in memory and on disk together.
};

/// A checkpoint, and the request to send to it in order to resume.
struct ResumePoint {
    const Checkpoint &from;
    ResumeRequest resumeRequest;
};

/// The checkpoints of one input. They outlive the run that created them.
class CheckpointStore {
public:
    /// The number is limited because each checkpoint keeps the memory pages that its run changed later.
    static constexpr std::size_t maxCount = 6;

    /// `budget` is the most bytes that the checkpoints may hold together.
    explicit CheckpointStore(std::uint64_t budget = checkpointBudget) : budget_(budget) {}

    /// Adds a checkpoint of a run with the settings `current`, whose pipeline was built from `built`.
    /// Then evicts checkpoints until their number and their size are within the limits.
    void add(Checkpoint checkpoint, const Settings &current, Settings built);
    void clear() { entries_.clear(); }

    /// Returns the latest checkpoint from which a run with these settings can resume.
    [[nodiscard]] std::optional<ResumePoint> resumePointFor(const Settings &settings) const;
    /// Returns the settings that the checkpoint's pipeline was built from.
    [[nodiscard]] const Settings &builtFrom(const Checkpoint &checkpoint) const;
    [[nodiscard]] std::size_t count() const { return entries_.size(); }

private:
    struct Entry {
        Checkpoint checkpoint;
        Settings built;
        Settings followed; ///< The settings under which its steps ran.
    };

    [[nodiscard]] static std::optional<ResumeRequest> resumeRequestFor(const Entry &entry,
                                                                       const Settings &settings);

    [[nodiscard]] std::uint64_t bytes() const;
    void evictOne(const Settings &current);

    std::uint64_t budget_;
    std::vector<std::unique_ptr<Entry>> entries_; ///< Sorted by Checkpoint::milliseconds.
};

} // namespace irscope
