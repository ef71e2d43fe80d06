#include "queue.hpp"

#include "random.hpp"
#include "runtime.hpp"

#include <algorithm>

namespace emulator {

struct Step {
    Work work; // Empty once taken, and in a step that only joins others.
    std::vector<Position> after;
};

namespace {

Position make_step(Work work, std::vector<Position> after) {
    return std::make_shared<Step>(Step{std::move(work), std::move(after)});
}

// Takes the work that `last` depends on, and its own, in one of the orders allowed.
Graph take_in_order(const Position &last) {
    Graph order;
    std::vector<Position> pending{last};
    while (!pending.empty()) {
        const Position step = pending.back();
        if (step && !step->after.empty()) {
            pending.push_back(take_any(step->after));
            continue;
        }
        if (step && step->work)
            order.push_back(std::exchange(step->work, nullptr));
        pending.pop_back();
    }
    return order;
}

} // namespace

void Queue::add(Work work) {
    end_ = make_step(std::move(work), {end_});
    if (random_below(8) == 0)
        finish();
}

void Queue::mark() {
    marked_ = end_;
}

void Queue::follow(const Queue &leader) {
    end_ = make_step(nullptr, {end_, leader.marked_});
}

void Queue::finish() {
    for (const Work &work : take_in_order(end_))
        work();
}

void *Draft::add(Work work, std::span<void *const> after) {
    std::vector<Position> earlier;
    for (const void *node : after) {
        const auto found = std::ranges::find(nodes_, node, &Position::get);
        if (found == nodes_.end() || std::ranges::count(after, node) > 1)
            fail("a launch follows a node twice, or one that is not in its graph");
        earlier.push_back(*found);
    }
    return nodes_.emplace_back(make_step(std::move(work), std::move(earlier))).get();
}

Graph Draft::finish() {
    return take_in_order(make_step(nullptr, std::move(nodes_)));
}

} // namespace emulator
