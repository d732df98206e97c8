// Hyperscan, as a peer: `hyperscan DICTIONARY TEXT`. bench/engines.go has the protocol.

#include <hs/hs.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;

static double since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

static int tally(unsigned id, unsigned long long, unsigned long long, unsigned, void *counts) {
    static_cast<long *>(counts)[id]++;
    return 0;
}

int main(int, char **argv) {
    std::vector<std::string> spellings;
    std::ifstream dictionary(argv[1]);
    for (std::string line; std::getline(dictionary, line);) spellings.push_back(line);
    std::stringstream whole;
    whole << std::ifstream(argv[2]).rdbuf();
    const std::string text = whole.str();

    std::vector<const char *> literals;
    std::vector<size_t> lengths;
    std::vector<unsigned> ids, flags(spellings.size());
    for (const auto &spelling : spellings) {
        ids.push_back(literals.size());
        literals.push_back(spelling.data());
        lengths.push_back(spelling.size());
    }
    const auto built = Clock::now();
    hs_database_t *database;
    hs_compile_error_t *error;
    hs_scratch_t *scratch = nullptr;
    if (hs_compile_lit_multi(literals.data(), flags.data(), ids.data(), lengths.data(), ids.size(), HS_MODE_BLOCK,
                             nullptr, &database, &error) != HS_SUCCESS) {
        std::cerr << error->message << std::endl;
        return 1;
    }
    if (hs_alloc_scratch(database, &scratch) != HS_SUCCESS) return 1;
    std::cout << since(built) << std::endl;

    for (std::string request; std::getline(std::cin, request);) {
        std::vector<long> counts(spellings.size());
        const auto started = Clock::now();
        if (hs_scan(database, text.data(), text.size(), 0, scratch, tally, counts.data()) != HS_SUCCESS) return 1;
        const double seconds = since(started);
        std::cout << seconds << ' ' << std::accumulate(counts.begin(), counts.end(), 0L) << ' '
                  << std::count_if(counts.begin(), counts.end(), [](long n) { return n > 0; }) << std::endl;
    }
}
