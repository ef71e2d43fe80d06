#include "queue.hpp"

#include "random.hpp"
#include "runtime.hpp"

namespace emulator {

struct Queue::Step {
    Work work; // Empty once taken, and in a step that only joins two others.
    std::vector<std::shared_ptr<Step>> after;
};

// Takes the work that `last` depends on, and its own, in one of the orders allowed.
Graph Queue::take_in_order(const std::shared_ptr<Step> &last) {
    Graph order;
    std::vector<std::shared_ptr<Step>> pending{last};
    while (!pending.empty()) {
        const std::shared_ptr<Step> step = pending.back();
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

bool Queue::recording() const {
    return recorded_.recording && recorded_.recording->open;
}

Queue::Position &Queue::end() {
    return recording() ? recorded_ : queued_;
}

void Queue::add(Work work) {
    end().step = std::make_shared<Step>(Step{std::move(work), {end().step}});
    if (recording())
        recorded_.recording->steps++;
    else if (random_below(8) == 0)
        finish();
}

void Queue::mark() {
    marked_ = end();
}

void Queue::follow(const Queue &leader) {
    const Position &mark = leader.marked_;
    if (mark.recording && !mark.recording->open)
        fail("a queue follows a mark that was made in a graph, outside that graph");
    if (recording() && mark.recording != recorded_.recording)
        fail("a graph follows a mark that was made outside it");
    if (mark.recording && !recording())
        recorded_ = mark;
    else
        end().step = std::make_shared<Step>(Step{nullptr, {end().step, mark.step}});
}

void Queue::finish() {
    for (const Work &work : take_in_order(queued_.step))
        work();
}

void Queue::begin_graph() {
    if (recording())
        fail("a graph was begun inside another");
    recorded_ = {nullptr, std::make_shared<Recording>(Recording{this})};
}

Graph Queue::end_graph() {
    if (!recording() || recorded_.recording->origin != this)
        fail("a graph was ended on a queue that did not begin it");
    recorded_.recording->open = false;
    Graph graph = take_in_order(recorded_.step);
    if (graph.size() != recorded_.recording->steps)
        graph.emplace_back([] { fail("a queue that joined this graph was not followed back"); });
    return graph;
}

} // namespace emulator
