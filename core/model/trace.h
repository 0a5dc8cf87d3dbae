/// The trace: all steps and versions of one run. It is append-only, and references into it stay valid.
#pragma once

#include "model/record.h"

#include <memory>
#include <optional>
#include <span>

namespace irscope {

class Trace {
public:
    /// The version that a function or global has from this step on; null if it was removed.
    struct Change {
        StepIndex step{};
        const Version *version = nullptr;
    };

    /// The printed output, remarks and value replacements of one step.
    struct StepOutput {
        std::string output;
        std::vector<Remark> remarks;
        std::vector<Replacement> replacements;
    };

    Trace();
    /// Copying is cheap, since both traces share the existing records. Later records are not shared.
    Trace(const Trace &other);
    ~Trace();
    Trace &operator=(const Trace &) = delete;

    /// Moves the record into the trace. Returns false, and leaves the record alone, if traces do not hold it.
    bool append(Record &record);
    /// Marks the step that started last as the one that failed.
    void failLatestStep();

    /// Returns the step that started last. Changes may still be added to it.
    [[nodiscard]] StepIndex latest() const;
    [[nodiscard]] const Step &operator[](StepIndex index) const;
    [[nodiscard]] const StepOutput &outputOf(StepIndex index) const;
    [[nodiscard]] StepKey keyOf(StepIndex index) const;
    /// Searches for the step from `first` on. Decrements `key.occurrence` for each earlier occurrence.
    [[nodiscard]] std::optional<StepIndex> find(StepKey &key, StepIndex first = StepIndex{1}) const;

    [[nodiscard]] const std::string &operator[](TextId id) const;
    [[nodiscard]] const LineTemplate &operator[](TemplateId id) const;
    [[nodiscard]] const Instruction &operator[](InstructionIndex index) const;
    [[nodiscard]] const Block &operator[](BlockIndex index) const;
    [[nodiscard]] const Annotation &operator[](AnnotationId id) const;
    /// Returns the number of line templates. Their ids start at 0.
    [[nodiscard]] std::uint32_t templateCount() const;
    /// Returns one more than the highest usable AnnotationId. The ids start at 1.
    [[nodiscard]] std::uint32_t annotationCount() const;

    /// Returns true once the whole input module has been recorded.
    [[nodiscard]] bool hasInput() const;
    /// Returns the functions that have a body at some step, in order of appearance.
    [[nodiscard]] const std::vector<ValueId> &functions() const;
    /// Returns the module's functions and globals after a step, in printing order.
    [[nodiscard]] std::span<const ValueId> members(StepIndex step) const;
    [[nodiscard]] std::span<const Change> history(ValueId id) const;
    /// Returns the version after the step, or null if the function or global does not exist then.
    [[nodiscard]] const Version *versionAt(ValueId id, StepIndex step) const;
    /// Returns true if a step after one of the two, up to the other, has changed the function or global.
    [[nodiscard]] bool changesBetween(ValueId id, StepIndex one, StepIndex other) const;
    /// Returns the version at that step, or else the last before it, or else the first.
    [[nodiscard]] const Version *versionNear(ValueId id, StepIndex step) const;
    /// Returns the name without sigil or quotes, or the printed number of an unnamed function or global.
    [[nodiscard]] std::string nameAt(ValueId id, StepIndex step) const;
    /// Finds a function by name or demangled name: at `step` if there is one, else at any step.
    [[nodiscard]] Result<ValueId> findFunction(const std::string &name, StepIndex step) const;
    /// Returns true if the function has a body just before or just after the step.
    [[nodiscard]] bool isFunctionAround(ValueId id, StepIndex step) const;

    /// Returns what the code generator has said of its code, not yet measured. A recorded run has one entry
    /// once it has printed its assembly.
    [[nodiscard]] std::span<const std::shared_ptr<const Costs>> costs() const;

private:
    struct Content;
    std::unique_ptr<Content> content_;
};

} // namespace irscope
