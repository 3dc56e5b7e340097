// The parts of libstdc++'s input streams that exist only precompiled. This file is instrumented and linked
// into C++ programs, where its definitions take the place of the library's.
#include <ext/stdio_sync_filebuf.h>
#include <fstream>
#include <locale>
#include <sstream>
#include <unistd.h>

// std::cin and the classic locale are built by the library, but find these through their virtual tables.
template class __gnu_cxx::stdio_sync_filebuf<char>;
template class std::basic_filebuf<char>;
template class std::basic_streambuf<char>;
template class std::num_get<char>;

// The headers have these functions as templates for every character type but `char`. A twin of `char`'s
// traits gives classes with the same layout, and so reaches the templates.
namespace {
struct Twin : std::char_traits<char> {};
auto &twin(std::istream &in) { return reinterpret_cast<std::basic_istream<char, Twin> &>(in); }
auto &twin(std::string &text) { return reinterpret_cast<std::basic_string<char, Twin> &>(text); }
auto *twin(std::streambuf *buffer) { return reinterpret_cast<std::basic_streambuf<char, Twin> *>(buffer); }
} // namespace

#define REPLACES __attribute__((weak))

namespace std {

template <> REPLACES istream &getline(istream &in, string &line, char end) {
  return getline(twin(in), twin(line), end), in;
}
template <> REPLACES istream &operator>>(istream &in, string &word) { return twin(in) >> twin(word), in; }
template <> REPLACES istream &istream::getline(char *to, streamsize size, char end) {
  return twin(*this).getline(to, size, end), *this;
}
template <> REPLACES istream &istream::ignore(streamsize size, int end) {
  return twin(*this).ignore(size, end), *this;
}
REPLACES void __istream_extract(istream &in, char *to, streamsize size) {
  __istream_extract(twin(in), to, size);
}

template <> REPLACES streamsize __copy_streambufs_eof(streambuf *from, streambuf *to, bool &ended) {
  return __copy_streambufs_eof(twin(from), twin(to), ended);
}

REPLACES streamsize __basic_file<char>::xsgetn(char *to, streamsize size) {
  ssize_t got;
  do
    got = read(fd(), to, size);
  while (got < 0 && errno == EINTR);
  return got;
}

REPLACES streamoff __basic_file<char>::seekoff(streamoff by, ios_base::seekdir whence) noexcept {
  return lseek(fd(), by, whence);
}

} // namespace std
