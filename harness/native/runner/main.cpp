// The native runner. It reads one JSON job a line and answers each with one JSON line; the
// supervisor (harness/measure/worker.py) decides what runs, and restarts it after a failure.
#include "harness/native/runner/sampler.hpp"

#include <csignal>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>
#include <openssl/crypto.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace cipherbench::harness {
namespace {

using nlohmann::json;

json describe_gpu() {
    if (const Refusal reason = why_no_gpu()) {
        return {{"unavailable", *reason}};
    }
    const GpuFacts facts = read_gpu_facts();
    json described = facts.names;
    described.update(facts.counts);
    return described;
}

template <class T> json or_null(const std::optional<T>& value) {
    return value ? json(*value) : json(nullptr);
}

json answer_of(const Measurement& measurement) {
    json answer = {{"status", "ok"},
                   {"resolved", measurement.resolved},
                   {"estimate_s", measurement.estimate_s},
                   {"ns", json::object()}};
    const bool metered = std::ranges::any_of(
        measurement.samples, [](const Sample& sample) { return sample.millijoules.has_value(); });
    for (const Sample& sample : measurement.samples) {
        for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
            if (const auto time = sample.timings[static_cast<Phase>(phase)]) {
                answer["ns"][phase_names[phase]].push_back(*time);
            }
        }
        if (metered) {
            answer["millijoules"].push_back(or_null(sample.millijoules));
        }
        if (sample.gpu.clock_mhz || sample.gpu.throttle_reasons) {
            answer["gpu_clock_mhz"].push_back(or_null(sample.gpu.clock_mhz));
            answer["throttle_reasons"].push_back(or_null(sample.gpu.throttle_reasons));
        }
    }
    return answer;
}

json outcome(const char* status, const char* cause, const std::exception& error) {
    return {{"status", status}, {"cause", cause}, {"reason", error.what()}};
}

json serve(const std::string& line, const std::string& builds, std::int64_t started_ns) {
    try {
        const json job = json::parse(line);
        const std::string action = job.at("action");
        if (action == "describe") {
            return {{"status", "ok"},
                    {"openssl", OpenSSL_version(OPENSSL_VERSION)},
                    {"gpu", describe_gpu()}};
        }
        if (action == "verify") {
            return {{"status", "ok"}, {"resolved", verify_once(parse_job(job, builds))}};
        }
        return answer_of(measure(parse_job(job, builds), started_ns));
    } catch (const TooSlow& error) {
        return outcome("skipped", "slow", error);
    } catch (const Unavailable& error) {
        return outcome("skipped", "unavailable", error);
    } catch (const Declined& error) {
        return outcome("skipped", "declined", error);
    } catch (const WrongOutput& error) {
        return outcome("failed", "wrong", error);
    } catch (const std::exception& error) {
        return outcome("failed", "error", error);
    }
}

int run(const std::string& builds, int device) {
    const std::int64_t started_ns = now_ns();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    select_gpu(device);
    // Answers keep the pipe to themselves: whatever a variant prints goes to the log.
    std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
    if (answers == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return 1;
    }
    for (std::string line; std::getline(std::cin, line);) {
        const json answer = serve(line, builds, started_ns);
        const std::string text = answer.dump(-1, ' ', false, json::error_handler_t::replace);
        std::fprintf(answers, "%s\n", text.c_str());
        std::fflush(answers);
    }
    return std::fclose(answers);
}

} // namespace
} // namespace cipherbench::harness

int main(int argc, char** argv) {
    try {
        if (argc != 3) {
            throw std::invalid_argument("it takes two arguments");
        }
        return cipherbench::harness::run(argv[1], std::stoi(argv[2]));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "usage: cipherbench-harness BUILDS DEVICE <JOBS (%s)\n", error.what());
        return 2;
    }
}
