// Which blocks of a search are running, and so which tiles each must visit.
//
// The tiles are dealt into as many shares as the launch has blocks. On an idle GPU all the blocks
// start at once, and take a share each. On a busy one, some cannot start until others have ended,
// so nobody may wait for them. Each block therefore signs a roll as it starts, and the roll is
// closed a moment later. Those on it are the team's members, and also take the shares of those that
// are not. A latecomer ends at once. A member's own share is its own however many there are, so it
// starts on that without waiting for the roll to close.
#pragma once

#include "kernels/lanes.cuh"

// The whole of one warp uses it.
class Team {
  public:
    // The blocks of an idle GPU all start well within this time.
    static constexpr uint64_t ROLL_NS = 20'000;
    // A team that lacks members stops this soon, in case the next launch finds more of the GPU
    // free.
    static constexpr uint64_t SHORT_HANDED_NS = 500'000;

    // `size` is the blocks of the search. If they will not wait for work, each keeps to its own
    // share.
    static __device__ Team join(uint32_t *rolls, unsigned size, const gwi_time_limit &time,
                                bool waits) {
        uint32_t before = 0;
        if (lane_index() == 0) {
            before = atomicAdd(&rolls[time.turn], 1U);
            if (before == 0)
                rolls[time.turn ^ 1] = 0;
        }
        Team team = {};
        team.address = &rolls[time.turn];
        team.size = size;
        team.deadline = from_lane(deadline_of(time), 0);
        team.joined = from_lane(clock_ns(), 0);
        before = from_lane(before, 0);
        team.place = signed_in(before);
        team.members = waits ? closed_at(before) : size;
        return team;
    }

    __device__ bool is_latecomer() const {
        return members != 0 && place >= members;
    }

    // Learns how many members there are, and closes the roll once it is time.
    __device__ void read_roll() {
        if (members != 0)
            return;
        uint32_t roll = 0;
        if (lane_index() == 0) {
            roll = load_fresh(address);
            // Past the deadline the members would end before they had seen to the other shares, so
            // the roll stays open.
            const uint64_t now = clock_ns();
            const bool due = now > joined + ROLL_NS && now < deadline;
            // If another block has signed meanwhile, this fails, and the next look tries again.
            if (due && !closed_at(roll) && signed_in(roll) < size)
                atomicCAS(address, roll, roll | roll << 16);
        }
        roll = from_lane(roll, 0);
        members = closed_at(roll) || signed_in(roll) < size ? closed_at(roll) : size;
        if (members != 0 && members < size)
            deadline = min(deadline, joined + SHORT_HANDED_NS);
    }

    // This block's shares are `place`, and every stride-th after it.
    __device__ unsigned stride() const {
        return members ? members : size;
    }

    unsigned place;
    uint64_t deadline;

  private:
    uint32_t *address; // Of the roll.
    unsigned size;
    unsigned members; // 0 until it is known.
    uint64_t joined;

    // The roll's low half counts the blocks that have started. Closing it copies that to the high.
    static __device__ unsigned signed_in(uint32_t roll) {
        return roll & 0xFFFF;
    }

    static __device__ unsigned closed_at(uint32_t roll) {
        return roll >> 16;
    }
};
