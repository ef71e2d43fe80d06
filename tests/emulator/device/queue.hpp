// A stream. Its work may run as soon as it is queued, or not until something waits for it, and
// queues that do not follow each other run in any order. Hold the device's lock.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace emulator {

using Work = std::function<void()>;
using Graph = std::vector<Work>;

class Queue {
  public:
    void add(Work work);
    void mark();
    void follow(const Queue &leader);
    void finish();

    void begin_graph();
    Graph end_graph();
    [[nodiscard]] bool recording() const;

  private:
    struct Step;
    struct Recording {
        const Queue *origin;
        size_t steps = 0;
        bool open = true;
    };
    // A place in the work: all that must be done by then.
    struct Position {
        std::shared_ptr<Step> step;
        std::shared_ptr<Recording> recording;
    };

    static Graph take_in_order(const std::shared_ptr<Step> &last);
    Position &end();

    Position queued_, recorded_, marked_;
};

} // namespace emulator
