/// Checks a worker's records before they are used, since a faulty pass can overwrite the worker's memory.
#pragma once

#include "model/record.h"

namespace irscope {

class Trace;

/// How many entries each table of a trace has.
struct TableSizes {
    std::size_t texts = 0;
    std::size_t templates = 0;
    std::size_t instructions = 0;
    std::size_t blocks = 0;
    std::size_t annotations = 0;
};

class RecordChecker {
public:
    /// Throws std::runtime_error with the reason if the record cannot be appended to the trace.
    void check(const Record &record, const Trace &trace, const TableSizes &sizes);

    /// Returns the highest AnnotationId referred to so far. Annotations can form cycles, so they may be
    /// referred to before they arrive.
    [[nodiscard]] std::uint32_t highestAnnotation() const { return highestAnnotation_; }

private:
    std::uint32_t highestAnnotation_ = 0;
};

/// Throws std::runtime_error unless the geometry is a layout of this graph.
void checkGeometry(const Geometry &geometry, const Graph &graph);

} // namespace irscope
