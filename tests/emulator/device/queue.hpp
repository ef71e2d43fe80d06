// Streams and graphs. A stream's work may run as soon as it is queued, or not until something waits
// for it, and work that does not follow other work runs in any order. Hold the device's lock.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace emulator {

using Work = std::function<void()>;
using Graph = std::vector<Work>;

// A place in the work: all that must be done by then.
struct Step;
using Position = std::shared_ptr<Step>;

class Queue {
  public:
    void add(Work work);
    void mark();
    void follow(const Queue &leader);
    void finish();

  private:
    Position end_, marked_;
};

class Draft {
  public:
    // Returns the node by which later work can come after this.
    void *add(Work work, std::span<void *const> after);
    Graph finish();

  private:
    std::vector<Position> nodes_;
};

} // namespace emulator
