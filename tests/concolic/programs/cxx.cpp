#include "puzzle.h"
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <unordered_map>
#include <vector>

static std::istream &cin_from_file() { return freopen(path, "r", stdin), std::cin; }

READER(ifstream_read) { char b[8]; std::ifstream(path).read(b, 8); WIN_IF(word(b + 2) == MAGIC); }
READER(ifstream_get) { std::ifstream f(path); f.seekg(3); uint32_t x = 0; for (int i = 0; i < 4; i++) x = x << 8 | f.get(); WIN_IF(x == MAGIC); }
READER(ifstream_size) { std::ifstream f(path, std::ios::ate); WIN_IF(f.tellg() == 321); }
READER(getline) { std::ifstream f(path); std::string line; std::getline(f, line); WIN_IF(line.size() > 9 && line.substr(2, 6) == "secret"); }
READER(member_getline) { char b[16]; std::ifstream(path).getline(b, 16); WIN_IF(word(b) == MAGIC); }
READER(extract_word) { std::ifstream f(path); std::string text; f >> text; WIN_IF(text.rfind("secret", 0) == 0); }
READER(extract_number) { std::ifstream f(path); std::string text(5, 0); f.read(text.data(), 5); int x = 0; std::istringstream(text) >> x; WIN_IF(x == 31337); }
READER(extract_double) { std::ifstream f(path); std::string text(3, 0); f.read(text.data(), 3); double x = 0; std::istringstream(text + ".5") >> x; WIN_IF(x == 789.5); }
READER(rdbuf) { std::ifstream f(path); std::stringstream all; all << f.rdbuf(); WIN_IF(all.str().find("secret") == 4); }
READER(iterators) { std::ifstream f(path); std::vector<char> all(std::istreambuf_iterator<char>(f), {}); WIN_IF(all.size() > 8 && word(&all[4]) == MAGIC); }
READER(cin_read) { char b[8]; cin_from_file().read(b, 8); WIN_IF(word(b) == MAGIC); }
READER(cin_word) { std::string text; cin_from_file() >> text; WIN_IF(text.rfind("secret", 0) == 0); }

struct Failure : std::runtime_error { uint32_t code; Failure(uint32_t code) : runtime_error("failure"), code(code) {} };
APART static uint32_t checked(uint32_t x) { if (x > 0x50000000) throw Failure(x + 1); return x; }
PUZZLE(exception) { try { std::string unwound(40, 'x'); checked(word(in)); } catch (const Failure &failure) { WIN_IF(failure.code == MAGIC); } }
PUZZLE(result_of_invoke) { try { WIN_IF(checked(word(in)) == 0x12345678); } catch (...) {} }
PUZZLE(map) { std::map<std::string, int> known{{"alpha", 1}, {"gamma", 2}, {"omega", 3}}; auto at = known.find(std::string(in, 5)); WIN_IF(at != known.end() && at->second == 3); }
PUZZLE(unordered_map) { std::unordered_map<int, uint32_t> held; held[7] = word(in); held[8] = 1; WIN_IF(held.at(7) == MAGIC); }
PUZZLE(vector) { std::vector<uint8_t> bytes; for (int i = 0; i < 20; i++) bytes.push_back(in[i]); std::reverse(bytes.begin(), bytes.end()); WIN_IF(word(&bytes[3]) == MAGIC); }
struct Shape { virtual uint32_t area(uint32_t side) = 0; virtual ~Shape() = default; };
struct Strip : Shape { APART uint32_t area(uint32_t side) override { return side * 7; } };
PUZZLE(virtual_call) { std::unique_ptr<Shape> shape = std::make_unique<Strip>(); Shape *volatile hidden = shape.get(); WIN_IF(hidden->area(word(in)) == MAGIC); }
