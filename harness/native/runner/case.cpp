#include "harness/native/runner/case.hpp"

#include "harness/native/cuda/gpu.hpp"
#include "harness/native/families/lengths.hpp"
#include "harness/native/runner/chaining.hpp"

namespace cipherbench::harness {
namespace {

void add_direction(Timings& total, Direction direction, const Timings& leg) {
    const bool encrypt = direction == Direction::encrypt;
    total.add(encrypt ? Phase::encrypt : Phase::decrypt,
              leg[Phase::wall].value_or(leg[Phase::kernel].value_or(0)));
    for (const Phase phase : {Phase::allocation, Phase::upload, Phase::download}) {
        if (const auto time = leg[phase]) {
            total.add(encrypt ? Phase::encrypt_memory : Phase::decrypt_memory, *time);
        }
    }
}

} // namespace

Case::Case(const Job& job) : job_(job) {
    const Stopwatch loading;
    const Module module = load_module(job);
    if (job.sampling.cold) { // a program that links its kernel pays for this before `main`
        setup_.add(Phase::startup, loading.elapsed());
    }
    const Registered& registered = module.variant;
    device_ = registered.device;
    for (const Direction direction : job.directions) {
        Request request = job.request;
        request.direction = direction;
        if (const Refusal refusal = registered.decline(request)) {
            throw Declined(*refusal);
        }
        require_lengths(job, request);
        if (on_gpu() && legs_.empty()) {
            open_device(module);
        }
        if (!job.sampling.cold) {
            registered.prepare(request); // the first one also loads the code
        }
        Leg& leg = legs_.emplace_back();
        for (unsigned index = 0; index < job.concurrent; ++index) {
            leg.push_back(prepare(registered, request, index));
        }
    }
}

void Case::open_device(const Module& module) {
    const Stopwatch watch;
    open_gpu();
    module.join_context();
    if (job_.sampling.cold) {
        setup_.add(Phase::context, watch.elapsed());
    }
}

Case::Unit Case::prepare(const Registered& registered, Request request, unsigned index) {
    if (!request.key.empty()) {
        request.key.front() ^= static_cast<std::uint8_t>(index);
    }
    if (request.mode == Mode::gcm && request.direction == Direction::decrypt) {
        request.tag = Message(job_, request, 1, job_.seed + index).tag();
        if (job_.forged && !job_.tag) {
            request.tag[job_.seed / 8 % request.tag.size()] ^= 1U << (job_.seed % 8);
        }
    }
    Unit unit;
    const Stopwatch watch;
    unit.variant = registered.prepare(request);
    setup_.add(Phase::key_setup, watch.elapsed());
    unit.message =
        std::make_unique<Message>(job_, request, unit.variant->cell_bytes(), job_.seed + index);
    unit.variant = with_chaining(std::move(unit.variant), *unit.message);
    unit.tag = std::make_unique<TagSlot>(*unit.variant, *unit.message, device_, job_.forged);
    unit.path = make_path({job_, device_, *unit.variant, *unit.message, *unit.tag, setup_});
    return unit;
}

Resolved Case::resolved() const {
    const Unit& unit = legs_.front().front();
    Resolved all = unit.variant->resolved();
    all.merge(unit.path->resolved());
    return all;
}

std::uint64_t Case::start_of(std::uint64_t bytes) const {
    const Request& request = job_.request;
    if (request.message_bytes == 0) {
        return std::min(bytes, request.bytes);
    }
    const std::uint64_t unit = aligned_messages(request);
    return unit != 0 ? std::min(divide_up(bytes, unit) * unit, request.bytes) : request.bytes;
}

void Case::poison() {
    for (Leg& leg : legs_) {
        for (Unit& unit : leg) {
            unit.path->poison();
            unit.tag->poison();
        }
    }
}

void Case::verify() {
    for (Leg& leg : legs_) {
        for (Unit& unit : leg) {
            unit.path->verify();
            unit.tag->verify();
        }
    }
}

/// Concurrent messages are all begun, and then all ended, by this one thread. Their phases
/// overlap, so only the clocks around them are kept.
Timings Case::run(Leg& leg, std::uint64_t bytes, std::uint64_t passes, bool steady) {
    if (leg.size() == 1) {
        return leg.front().path->run(bytes, passes, steady);
    }
    Timings timings;
    Timings overlapping;
    on_the_clock(timings, [&] {
        for (std::uint64_t pass = 0; pass < passes; ++pass) {
            for (Unit& unit : leg) {
                unit.path->begin(bytes, overlapping);
            }
            for (Unit& unit : leg) {
                unit.path->end(overlapping);
            }
        }
    });
    return timings;
}

double Case::rehearse(std::uint64_t bytes) {
    std::int64_t total = 0;
    for (Leg& leg : legs_) {
        total += run(leg, bytes, 1, false)[Phase::wall].value_or(0);
    }
    return seconds(total);
}

Timings Case::sample(bool steady) {
    Timings total = setup_;
    for (std::size_t index = 0; index < legs_.size(); ++index) {
        const Timings timings = run(legs_[index], job_.request.bytes, job_.passes, steady);
        total.add(timings);
        if (legs_.size() > 1) {
            add_direction(total, job_.directions[index], timings);
        }
    }
    return total;
}

} // namespace cipherbench::harness
