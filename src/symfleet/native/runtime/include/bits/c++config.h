// libstdc++ ships std::string and the streams precompiled, where labels would be lost. This makes the
// compiler instantiate them in the program, and so instrument them.
#include_next <bits/c++config.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
