/// The worker's connection to the program that started it: receives requests and sends records.
#pragma once

#include "protocol/request.h"
#include "worker/writer/record_sink.h"

#include <optional>
#include <string>

namespace irscope {

/// Requests arrive on standard input and records leave on standard output. Both move to other descriptors, so
/// what passes print joins standard error: a file, which `forwardOutput` reads back.
class Channel final : public RecordSink {
public:
    /// What a process that the worker starts needs to go on with the worker's stream of records.
    struct Position {
        int records = -1;
        std::uint64_t outputRead = 0;
    };
    /// The exit status of such a process once it has sent the last record of the run.
    static constexpr int finishedStatus = 86;

    Channel();
    /// Continues a stream in a process that has inherited its descriptors.
    explicit Channel(Position position);

    /// Waits for the next request. Returns nothing after the other end has closed.
    [[nodiscard]] std::optional<Request> receive();

    void send(const Record &record) override;
    [[noreturn]] void fail(const Failure &failure) override { finish(failure); }
    void flush() override;
    void forwardOutput() override;

    /// Returns what has been printed since output was last forwarded, and does not forward it.
    [[nodiscard]] std::string takeOutput();
    /// Forwards and flushes everything, so that another process can go on.
    [[nodiscard]] Position handOver();

    /// Closes, in a forked checkpoint, the parent's pipes and output file, which must have been flushed.
    void disconnect();
    /// Redirects records to the pipe `records`, and printed output to the empty file `output`.
    void reconnect(int records, int output);

    /// Sends and flushes what the worker is about to do, so that a crash can be attributed to that activity.
    void sendPhase(std::string activity, bool blamesInput = false);

    /// Returns the result's value, or ends the run with its failure.
    template <class T>
    T require(Result<T> result) {
        if (!result)
            finish(result.failure());
        return std::move(*result);
    }

    /// Sends the last record of a run and ends the process, without the cost of freeing a module.
    [[noreturn]] void finish(const Record &last);

private:
    int requests_;
    int records_;
    std::string received_;
    std::string pending_;
    std::uint64_t outputRead_ = 0;
    int exitStatus_ = 0;
};

} // namespace irscope
